#!/usr/bin/env python3
"""A small Othello engine that speaks GTP. Copy it, and change `choose`.

    fliplog match "python3 engine.py" bot:2
"""

import random
import sys

# A board is eight rows, each with eight of "-", "B" and "W". A square is written as "f5".
Board = list[str]

START: Board = ["-" * 8] * 3 + ["---WB---", "---BW---"] + ["-" * 8] * 3
SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]
STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def choose(board: Board, colour: str, legal: list[str]) -> str:
    """Takes a corner if it can, and otherwise leaves the opponent few moves."""
    corners = [square for square in legal if square in ("a1", "h1", "a8", "h8")]
    other = "W" if colour == "B" else "B"

    def replies(square: str) -> float:
        return len(legal_moves(play(board, colour, square), other)) + random.random()

    return min(corners or legal, key=replies)


def place(square: str) -> tuple[int, int]:
    return int(square[1]) - 1, ord(square[0]) - ord("a")


def flips(board: Board, colour: str, square: str) -> list[tuple[int, int]]:
    """The discs that the move would turn over. A legal move has some."""
    row, column = place(square)
    if board[row][column] != "-":
        return []
    flipped = []
    for down, right in STEPS:
        run: list[tuple[int, int]] = []
        y, x = row + down, column + right
        while 0 <= y < 8 and 0 <= x < 8 and board[y][x] != "-":
            if board[y][x] == colour:
                flipped += run
                break
            run.append((y, x))
            y, x = y + down, x + right
    return flipped


def legal_moves(board: Board, colour: str) -> list[str]:
    return [square for square in SQUARES if flips(board, colour, square)]


def play(board: Board, colour: str, square: str) -> Board:
    cells = [list(row) for row in board]
    for row, column in [place(square), *flips(board, colour, square)]:
        cells[row][column] = colour
    return ["".join(row) for row in cells]


def main() -> None:
    board = START
    for line in sys.stdin:
        reply = "="
        match line.lower().split():
            case []:
                continue
            case ["clear_board"]:
                board = START
            case ["play", side, square] if square in SQUARES:
                board = play(board, side[0].upper(), square)
            case ["genmove", side]:
                colour = side[0].upper()
                legal = legal_moves(board, colour)
                square = choose(board, colour, legal) if legal else "pass"
                if legal:
                    board = play(board, colour, square)
                reply = f"= {square}"
            case ["boardsize", "8"] | ["play", _, "pass"] | ["time_settings" | "time_left", *_]:
                pass
            case ["quit"]:
                print("=\n")
                return
            case _:
                reply = "? unknown command"
        # An empty line ends a reply. Without the flush it would never arrive.
        print(reply + "\n", flush=True)


if __name__ == "__main__":
    main()
