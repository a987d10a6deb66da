"""A scripted pilot with a keyboard's handicaps: full tilt or none on each axis, decided six times a second."""

import itertools

from engine import Vec

CELL = 64
REACTION = 10  # frames
LEAN = 0.45
TURNS = {"portrait": 0, "landscape_right": 90, "portrait_upside_down": 180, "landscape_left": 270}
KEYS = list(itertools.product((0, -1, 1), repeat=2))
MOMENTS = (0.15, 0.3, 0.45, 0.6)  # that it looks ahead to


def lean(sim, across, down):
    """Tilt an upright phone as the window's arrow keys do."""
    x, y = Vec(across * LEAN, 0.9 if across or down else 1).rotated(TURNS[sim.orientation])
    sim.tilt(x, -y, down * LEAN)


def route(plan, start, goals):
    """The middles of the cells on the shortest way to the nearest goal."""
    rows, ends = plan.split(), [(int(goal.x // CELL), int(goal.y // CELL)) for goal in goals]
    first = int(start.x // CELL), int(start.y // CELL)
    paths = {first: [first]}
    for x, y in (queue := [first]):
        if (x, y) in ends:
            return [Vec(x + 0.5, y + 0.5) * CELL for x, y in paths[x, y]]
        for dx, dy, against in ((1, 0, "<"), (0, 1, "^"), (-1, 0, ">"), (0, -1, "v")):
            cell = x + dx, y + dy
            if cell not in paths and rows[y + dy][x + dx] not in "#x" + against:
                paths[cell] = [*paths[x, y], cell]
                queue.append(cell)
    raise AssertionError(f"There is no way from {first} to any of {ends}.")


def dangers_at(world, seconds):
    """Circles that cover all that will hurt at that time."""
    circles = []
    for piece in [*world.hazards, *world.vents]:
        piece.pose(seconds)
        if piece.image == "rotor":
            circles += [(piece.position + Vec.polar(piece.rotation, reach), 12) for reach in range(-75, 76, 25)]
        elif piece.image == "urchin":
            circles.append((piece.position, 17))
        elif piece.burning or piece.halo.alpha < 0.15:
            circles += [(piece.position - (0, height), 14) for height in (15, 45, 75)]
        piece.pose(world.seconds)
    return circles


def regret(keys, world, ship, aim, dangers):
    """How badly it would go to hold these keys."""
    point, velocity, total = ship.position, ship.velocity, 0
    for moment, circles in zip(MOMENTS, dangers, strict=True):
        velocity = velocity.lerp(Vec(*keys).normalized() * 165, 0.33)
        point += velocity * 0.15
        total += point.distance_to(aim) * (moment < 0.5)
        total += 250 * any(point.distance_to(middle) < radius + 17 for middle, radius in circles)
        total += 60 * world.rock.contains(point + velocity.normalized() * 14) * (moment < 0.5)
    return round(total, 6)


def fly(sim, seconds=120):
    """Fly until the flight is over, or for that long."""
    flight, held = sim.layer("Flight"), None
    world, ship, stop = flight.world, flight.ship, flight.seconds + seconds
    while not flight.over and flight.seconds < stop:
        ahead = route(flight.cave.plan, ship, [goal.home for goal in world.crystals or [world.gate]])[:3]
        aim = ahead[min(1, len(ahead) - 1)].lerp(ahead[-1], 0.25)
        dangers = [dangers_at(world, world.seconds + moment) for moment in MOMENTS]
        keys = min(KEYS, key=lambda keys: regret(keys, world, ship, aim, dangers))
        if keys != held:
            lean(sim, *(held := keys))
        sim.step(REACTION)
    lean(sim, 0, 0)
