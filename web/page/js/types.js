// The types that the page's modules share. What the server sends is generated, in web/wire.d.ts.

/** @import * as wire from "../../wire.js" */

/**
 * @typedef {wire.AgendaItem} AgendaItem
 * @typedef {wire.Analysis} Analysis
 * @typedef {wire.Career} Career
 * @typedef {wire.Exercise} Exercise
 * @typedef {wire.GameEvent} GameEvent
 * @typedef {wire.Judgement} Judgement
 * @typedef {wire.Lobby} LobbyLists
 * @typedef {wire.Pairing} Pairing
 * @typedef {wire.Position} Position
 * @typedef {wire.Progress} Progress
 * @typedef {wire.Result} Result
 * @typedef {wire.Review} Review
 * @typedef {wire.Rules} Rules
 * @typedef {wire.Scene} Scene
 * @typedef {wire.Standings} Tournament
 * @typedef {wire.Values} Values
 */

/**
 * A game in a list, or a position of one.
 * @typedef {Omit<wire.Summary, "source" | "created"> & Partial<wire.Summary> & {seat?: string, turn?: string | null, deadline?: number}} Summary
 */

/**
 * Only a guest has a tag.
 * @typedef {{name: string, identity?: string, tag?: string}} Person
 */

/** @typedef {Pick<Summary, "kind" | "size" | "clock" | "days" | "rated" | "opening">} Terms */

/**
 * The page itself refuses with "offline" while it has no connection.
 * @typedef {wire.Code | "offline"} ErrorCode
 */

/**
 * @typedef {object} Tags
 * @property {GameEvent["event"]} [event]
 * @property {wire.Notice["notice"]} [notice]
 * @property {ErrorCode} [error]
 */

/**
 * Any line from the server. Whoever reads it knows its shape from the command or from its tag.
 * @typedef {Record<string, any> & Tags} Message
 */

/** @typedef {(line: string) => Promise<Message>} Ask */

/**
 * What lasts from one view to the next.
 * @typedef {object} App
 * @property {import("./connection.js").Connection} server
 * @property {import("./identity.js").Identity} me
 * @property {import("./keys.js").Keys} keys
 * @property {import("./mutes.js").Mutes} mutes
 * @property {import("./outbox.js").Outbox} outbox
 * @property {import("./agenda.js").Agenda} agenda
 * @property {import("./inbox.js").Inbox} inbox
 * @property {(path: string) => void} go
 */

/**
 * What a view works with. Its signal is aborted when it is left.
 * @typedef {App & {entitle: (subject: string) => void, signal: AbortSignal}} Page
 */

export {};
