"""Connect Four: drop discs into columns, and be the first with four in a line.

`game_start` has `columns` and `rows`. The request `drop` has `board`: for each column, the seats
that own its discs, from the bottom up. The move is a column, from 0. `observation` has the squares in that
order: 1 for your disc, -1 for the other seat's, and 0 for none.
"""

from dealer_referee import BadSettings, Table, run

Board = list[list[int]]
COLORS = ("#d33", "#fc3")


def owner(board: Board, column: int, row: int) -> int:
    """The seat whose disc is there, or -1."""
    return board[column][row] if 0 <= column < len(board) and 0 <= row < len(board[column]) else -1


def has_won(board: Board, column: int) -> bool:
    """Whether the top disc of `column` is in a line of four."""
    row, seat = len(board[column]) - 1, board[column][-1]
    for across, up in (1, 0), (0, 1), (1, 1), (1, -1):
        line = (owner(board, column + step * across, row + step * up) for step in range(-3, 4))
        if "xxxx" in "".join("x" if disc == seat else "." for disc in line):
            return True
    return False


def show(table: Table, board: Board, rows: int) -> None:
    grid = [[owner(board, x, row) for x in range(len(board))] for row in reversed(range(rows))]
    discs = "".join(
        f'<circle cx="{10 * x + 5}" cy="{10 * y + 5}" r="4" fill="{(*COLORS, "#fff")[disc]}"/>'
        for y, line in enumerate(grid)
        for x, disc in enumerate(line)
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {10 * len(board)} {10 * rows}">'
        f'<rect width="100%" height="100%" fill="#25a"/>{discs}</svg>'
    )
    table.show("\n".join(" ".join("01."[disc] for disc in line) for line in grid), svg)


def play(table: Table) -> None:
    columns, rows = table.rules["columns"], table.rules["rows"]
    if not (4 <= columns <= 20 and 4 <= rows <= 20):
        raise BadSettings("a board has 4 to 20 columns and rows")
    board: Board = [[] for _ in range(columns)]
    for seat in 0, 1:
        table.start(seat, columns=columns, rows=rows, actions=range(columns))
    table.points = [0.5, 0.5]
    show(table, board, rows)
    for turn in range(columns * rows):
        seat = turn % 2
        legal = [column for column in range(columns) if len(board[column]) < rows]
        signs = {seat: 1, 1 - seat: -1, -1: 0}
        observation = [signs[owner(board, x, row)] for x in range(columns) for row in range(rows)]
        column = table.ask(seat, "drop", legal=legal, board=board, observation=observation)
        board[column].append(seat)
        show(table, board, rows)
        if has_won(board, column):
            table.points[seat], table.points[1 - seat] = 1, 0
            return


if __name__ == "__main__":
    run(play, name="connect-four", seats=2, rules={"columns": 7, "rows": 6}, actions=range(7))
