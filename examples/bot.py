#!/usr/bin/env python3
"""Plays Othello on a fliplog server with the `choose` of engine.py, and survives a restart.

    python3 bot.py 127.0.0.1 2220 "new othello vs bot 1"
    FLIPLOG_LOGIN="NAME PASSWORD" python3 bot.py 127.0.0.1 2220 "enter 3"
"""

import json
import os
import secrets
import socket
import sys
import time
from typing import Any, TextIO

from engine import choose

# These only mean that a move or a seat came too late.
HARMLESS = ("stale", "game-over", "not-your-turn")


class Bot:
    def __init__(self, command: str) -> None:
        self.command = command
        self.is_in_tournament = command.startswith("enter")
        # The key is our own, so that a lost reply never loses the seat.
        self.key = secrets.token_hex(12)
        self.game: int | None = None

    def greeting(self) -> list[str]:
        lines = ["style json"]
        if "FLIPLOG_LOGIN" in os.environ:
            lines.append("login " + os.environ["FLIPLOG_LOGIN"])
        if self.is_in_tournament:
            return [*lines, self.command]
        if self.game:
            return [*lines, f"resume {self.game} {self.key} after 0"]
        return [*lines, f"{self.command} key {self.key}"]

    def answer(self, news: dict[str, Any]) -> list[str]:
        """The commands that a reply, an event or a notice calls for."""
        if "key" in news:
            self.game = news["game"]
        elif news.get("notice") == "turn":
            move = choose(news["board"], news["seat"][0].upper(), news["legal"])
            # With @SEQ, a move is never played twice, or in a position that it was not meant for.
            return [f"{news['game']}: {move} @{news['seq']}"]
        elif news.get("notice") == "paired" and news.get("game"):
            return [f"resume {news['game']}"]
        elif self.is_in_tournament and "games" in news:
            # The reply to a login lists the games that began while we were away.
            playing = [it for it in news["games"] if it["status"] == "playing"]
            return [f"resume {it['game']}" for it in playing if it["kind"] == "othello"]
        elif news.get("event") == "finished":
            print("Winner:", news["winner"], news["score"], flush=True)
            if not self.is_in_tournament:
                sys.exit()
        elif news.get("notice") == "tournament-over":
            sys.exit()
        elif "retry_ms" in news:
            raise ConnectionError("busy")  # Coming back brings the turn notice again.
        elif "error" in news and news["error"] not in HARMLESS:
            sys.exit(news["message"])
        return []

    def talk(self, server: TextIO) -> None:
        server.readline()
        print(*self.greeting(), sep="\n", file=server, flush=True)
        for line in server:
            for command in self.answer(json.loads(line)):
                print(command, file=server, flush=True)


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    host, port, command = sys.argv[1:]
    bot = Bot(command)
    while True:
        try:
            with socket.create_connection((host, int(port))) as connection:
                bot.talk(connection.makefile("rw"))
        except (OSError, json.JSONDecodeError) as error:
            print("Connecting again:", error, file=sys.stderr)
        time.sleep(0.5)


if __name__ == "__main__":
    main()
