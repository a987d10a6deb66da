from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import load_atlas
from games.gems.board import CELLS, KINDS, Board, Gem, Wave
from games.gems.progress import MOVES, Progress
from tests.conftest import ROOT
from tests.games.gems.boards import names

ROW, COLUMN = {(x, 4) for x in range(8)}, {(3, y) for y in range(8)}
DOWN = (3, 4), (3, 3)  # the gem at (3, 3) goes to (3, 4)
PICTURES = {name.removesuffix(".png") for name in load_atlas(ROOT / "games/gems/assets/sprites.json")}


def after(move, **placed):
    board = Board(Random(0), names(**placed))
    assert board.try_move(move)
    board.swap(move)
    return board, board.clear(move)


def has_match(board):
    """By another route than the board's own."""
    rows = [[board.gems[x, y].kind for x in range(8)] for y in range(8)]
    return any(len(set(line[at : at + 3])) == 1 for line in [*rows, *zip(*rows, strict=True)] for at in range(6))


def test_the_filler_has_no_match_and_no_move():
    board = Board(Random(0), names())
    assert board.stuck and not has_match(board)


@given(st.integers(0, 10_000))
def test_a_new_board_has_a_move_and_no_match(seed):
    board = Board(Random(seed))
    assert not has_match(board)
    board.swap(next(board.moves())[0])
    assert has_match(board)


def test_three_in_a_line_go_and_the_gems_above_fall():
    board, wave = after(DOWN, ruby=[(3, 3), (2, 4), (4, 4)], sapphire=[(2, 0), (2, 3), (2, 5)])
    assert set(wave.cleared) == {(2, 4), (3, 4), (4, 4)} and not wave.made
    assert [board.gems[2, y].kind for y in (1, 4, 5)] == ["sapphire"] * 3


@pytest.mark.parametrize(
    ("rubies", "move", "reward"),
    [
        ([(3, 3), (1, 4), (2, 4), (4, 4)], DOWN, "ruby_row"),
        ([(2, 4), (3, 2), (3, 3), (3, 5)], ((3, 4), (2, 4)), "ruby_column"),
        ([(3, 3), (1, 4), (2, 4), (3, 5), (3, 6)], DOWN, "ruby_bomb"),
        ([(3, 3), (2, 4), (4, 4), (3, 5), (3, 6)], DOWN, "ruby_bomb"),
        ([(3, 3), (1, 4), (2, 4), (4, 4), (5, 4)], DOWN, "prism"),
    ],
)
def test_a_long_match_leaves_one_special_gem_where_the_player_moved(rubies, move, reward):
    board, wave = after(move, ruby=rubies)
    assert len(wave.cleared) == len(rubies)
    assert {cell: gem.name for cell, gem in wave.made.items()} == {(3, 4): reward}
    assert board.names.split().count(reward) == 1


@pytest.mark.parametrize(
    ("power", "blast"),
    [
        ("row", ROW),
        ("column", COLUMN | {(2, 4), (4, 4)}),
        ("bomb", {(x, y) for x, y in CELLS if abs(x - 3) + abs(y - 4) <= 2}),
    ],
)
def test_a_special_gem_blasts_when_it_is_matched(power, blast):
    _, wave = after(DOWN, ruby=[(2, 4), (4, 4)], **{f"ruby_{power}": [(3, 3)]})
    assert set(wave.cleared) == blast


def test_one_blast_sets_off_another():
    _, wave = after(DOWN, ruby=[(2, 4), (4, 4)], ruby_row=[(3, 3)], sapphire_column=[(7, 4)])
    assert set(wave.cleared) == ROW | {(7, y) for y in range(8)}


def test_two_special_gems_swap_with_no_match():
    _, wave = after(DOWN, ruby_row=[(3, 3)], sapphire_column=[(3, 4)])
    assert set(wave.cleared) == ROW | COLUMN


def test_a_prism_takes_its_partners_kind_and_two_take_everything():
    _, wave = after(DOWN, prism=[(3, 3)], ruby=[(3, 4), (0, 0), (7, 7)])
    assert set(wave.cleared) == {(3, 3), (3, 4), (0, 0), (7, 7)}
    assert len(after(DOWN, prism=DOWN)[1].cleared) == 64


GEMS = st.sampled_from(["prism", *KINDS[:3], "ruby_row", "amber_column", "topaz_bomb"])


@given(st.lists(GEMS, min_size=64, max_size=64))
def test_any_board_settles_full_of_gems_that_have_pictures(gems):
    board = Board(Random(0), " ".join(gems))
    while board.clear().cleared:
        assert len({id(gem) for gem in board.gems.values()}) == 64
        assert set(board.names.split()) <= PICTURES
    assert not has_match(board)


def test_a_shuffle_keeps_the_gems_and_makes_a_move():
    board = Board(Random(0), names(ruby=[(0, 0), (5, 5)], sapphire=[(1, 0)]))
    before = Counter(board.names.split())
    assert board.shuffle()
    assert Counter(board.names.split()) == before and not board.stuck and not has_match(board)


def test_gems_that_cannot_be_shuffled_apart_are_replaced():
    board = Board(Random(0), "ruby " * 64)
    assert not board.shuffle()
    assert not board.stuck and not has_match(board)


def test_each_wave_of_a_cascade_is_worth_more_and_counts_towards_the_goals():
    progress = Progress(goals={"ruby": 4, "ice": 2}, ice=[0, 63])
    wave = Wave({cell: Gem("ruby") for cell in CELLS[:3]}, {})
    assert [progress.collect(wave), progress.collect(wave)] == [60, 120]
    assert (progress.score, progress.goals, progress.won) == (180, {"ruby": 0, "ice": 1}, False)


def test_levels_ask_for_more_and_spare_moves_carry_over():
    progress, wanted = Progress(), []
    for level in range(1, 11):
        progress.next_level(Random(level))
        assert progress.moves == level * MOVES and 2 <= len(progress.goals) <= 3
        assert progress.goals.get("ice", 0) == len(progress.ice) and bool(progress.ice) == (level % 2 == 0)
        wanted.append(next(iter(progress.goals.values())))
    assert wanted == sorted(set(wanted))
