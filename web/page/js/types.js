// What the server sends, as far as this page reads it. protocol.md has the rest.

/**
 * @template T
 * @typedef {Record<string, T>} BySeat
 */

/**
 * @typedef {object} Result
 * @property {string | null} winner
 * @property {string} reason
 * @property {BySeat<number>} [discs]
 * @property {BySeat<number>} [score]
 * @property {number} [repeats]
 * @property {number} [rotation]
 * @property {boolean} [declined]
 * @property {boolean} [double_forfeit]
 */

/**
 * @typedef {object} Terms
 * @property {string} kind
 * @property {number} size
 * @property {{initial_ms: number, increment_ms: number}} [clock]
 * @property {number} [days]
 * @property {boolean} [opening]
 * @property {boolean} [rated]
 */

/**
 * @typedef {object} Listing
 * @property {number} game
 * @property {boolean} solo
 * @property {string} status
 * @property {BySeat<string | null>} players
 * @property {BySeat<string | null>} identities
 * @property {Result | null} result
 * @property {string} [opponent]
 * @property {boolean} [private]
 * @property {boolean} [private_chat]
 * @property {string} [event_name]
 * @property {number} [bot]
 * @property {number} [rematch_of]
 * @property {number} [tournament]
 * @property {number} [round]
 * @typedef {Terms & Listing} Summary
 */

/**
 * @typedef {object} Standing
 * @property {number} seq
 * @property {string[]} board
 * @property {number} moves
 * @property {string | null} turn
 * @property {{seat: string, offer: string, to?: number} | null} offer
 * @property {BySeat<number>} [clocks]
 * @property {string} [awaited] The seat for whose player the clocks wait.
 * @property {number} [moves_left]
 * @typedef {Summary & Standing} Position
 */

/**
 * @typedef {object} GameEvent
 * @property {string} event
 * @property {number} game
 * @property {number} seq
 * @property {number} at
 * @property {string} seat
 * @property {string} [move]
 * @property {string} [text]
 * @property {number} [to]
 * @property {number} [spent_ms]
 * @property {number} [parent]
 * @property {number} [parent_moves]
 * @property {string[]} [board]
 * @property {string} [turn]
 * @property {{event: string | null, date: string | null}} [record]
 */

/** @typedef {Position & {step: number, steps: number, mover: string | null, cause: GameEvent, said?: GameEvent[], reviewed?: boolean}} Scene */

/**
 * @typedef {{move: string, seat: string, best: string, lead?: number, loss?: number, exact: boolean, turning_point?: boolean, given?: boolean}} Judgement
 * @typedef {{review: Judgement[], sides: BySeat<{loss?: number, turning_points: number[], mistake: number | null}>}} Review
 */

/**
 * @typedef {object} Field
 * @property {number} tournament
 * @property {string} status
 * @property {string} format
 * @property {string} organiser
 * @property {string} [name]
 * @property {number} [starts]
 * @property {string} ties
 * @property {boolean} [held]
 * @property {string[]} [invited]
 * @property {{at: number, text: string}[]} [announcements]
 * @property {number} entrants
 * @property {number} round
 * @property {number | null} rounds
 * @property {{place: number, name: string, points: number, discs: number, buchholz: number, brightwell?: number, left: boolean}[]} standings
 * @property {{games: Pairing[], byes: string[]}[]} pairings
 * @typedef {{game: number, players: BySeat<string>, points: BySeat<number> | null, corrected: boolean, goes_on?: boolean}} Pairing
 * @typedef {Terms & Field} Tournament
 */

/**
 * Any line from the server. Whoever reads it knows its shape from the command or from its tag.
 * @typedef {Record<string, any>} Message
 */

/** @typedef {(line: string) => Promise<Message>} Ask */

/**
 * What lasts from one view to the next.
 * @typedef {object} App
 * @property {import("./connection.js").Connection} server
 * @property {import("./identity.js").Identity} me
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
