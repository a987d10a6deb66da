"""What the first release's games stored, part of the way through their play-throughs, still continues."""

GEMS = """
    ruby amethyst emerald amber emerald amethyst topaz emerald ruby amethyst topaz sapphire ruby amethyst amber topaz
    topaz amber amethyst ruby amber sapphire ruby ruby ruby amethyst amethyst_row ruby topaz amber topaz topaz
    amber ruby sapphire emerald topaz emerald sapphire amethyst amethyst amber sapphire sapphire amethyst emerald
    sapphire topaz amethyst sapphire topaz sapphire ruby ruby emerald amethyst amber emerald ruby topaz topaz amber
    ruby amethyst
""".split()  # noqa: SIM905


def test_gems(launch):
    goals = {"ruby": 18, "emerald": 12, "sapphire": 15}
    progress = {"level": 3, "score": 4960, "moves": 33, "shuffles": 2, "combo": 1, "goals": goals, "ice": []}
    sim = launch("gems", "iphone-x", storage={"game": {"gems": " ".join(GEMS), "progress": progress}})
    sim.tap("Play")
    sim.step(20)
    assert {"LEVEL 3", "4,960", "33"} <= set(sim.texts)
    assert sim.top.board.names.split() == GEMS and sim.top.progress.goals == goals


def test_quest(launch):
    hero = {
        "version": 1, "level": 2, "experience": 16, "health": 38, "mana": 10, "gold": 1,
        "bag": {"potion": 2, "ether": 0}, "place": "Overworld", "at": [732.1457281117928, 624.3542718882084],
        "found": ["Fire", "Ward", "task", "Mend", "first spell", "slime", "Bolt", "chest 1", "charm", "staff"],
    }  # fmt: skip
    sim = launch("quest", "iphone-x", storage={"hero": hero})
    sim.tap("Continue")
    sim.tap("Bag")
    sim.wait_for("Level 2")
    assert {"x2", "Bolt", "Stronger spells"} <= set(sim.texts)
    assert sim.layer("Overworld").walker.position == tuple(hero["at"])


def test_cavern(launch):
    sim = launch("cavern", "iphone-x", storage={"Moss Hollow": 18.9, "Urchin Grotto": 26.7})
    sim.wait_for("Windpipe")
    sim.tap("<")
    assert sim.wait_for("Best 0:26.7")
