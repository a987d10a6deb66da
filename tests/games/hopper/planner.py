"""Finds a way through a level by searching over the game's own physics, and plays it with two fingers."""

import heapq
import itertools
from dataclasses import replace

from games.hopper.play import beetle_box

DT = 1 / 60
HOLD = 6  # frames for which each choice is held
CHOICES = [(push, jump) for push in (1, 0, -1) for jump in (False, True)]


def plan(play, target):
    """The (push, jump) of each frame on the way to a rectangle, around beetles, ending on safe ground."""
    level, order = play.world.map, itertools.count()
    queue, seen = [(0, next(order), play.body, play.seconds, False, [])], set()
    while queue:
        _, _, start, began, had_reached, path = heapq.heappop(queue)
        for choice in CHOICES:
            body, seconds, reached = replace(start), began, had_reached
            for frame in range(1, HOLD + 1):
                seconds += DT
                body.step(DT, *choice, level)
                reached = reached or body.rect.overlaps(target)
                if hurts(play, body.rect, seconds):
                    break
                if reached and (not body.airborne or target == play.carrot.rect.inset(6)):
                    return path + [choice] * frame
            else:
                key = body.rect.x // 7, body.rect.y // 7, body.fall // 120, body.run // 80, choice[1], reached
                if key not in seen:
                    seen.add(key)
                    left = -1000 if reached else body.rect.center.distance_to(target.center)
                    steps = path + [choice] * HOLD
                    heapq.heappush(queue, (len(steps) + left, next(order), body, seconds, reached, steps))
    raise AssertionError(f"There is no way to {target} in {play.name}.")


def hurts(play, box, seconds):
    return play.world.hurts(box) or any(beetle_box(path, seconds).overlaps(box) for path in play.beetles)


def finish_level(sim):
    """Collect every star, from left to right, and then the carrot."""
    play = sim.wait_for("Play")
    sim.wait(0.5)
    x, y = sim.safe_area.at(0, 1) + (60, -60)
    thumb, jumper, pushed = sim.touch_down(x, y), None, 0
    for star in [*sorted(play.world.map.find_all("star"), key=lambda star: star.rect.x), None]:
        if star and not star.visible:
            continue
        for push, jump in plan(play, star.rect if star else play.carrot.rect.inset(6)):
            if sim.top is not play:
                break
            if push != pushed:
                thumb.move(x + 50 * (pushed := push), y)
            if jump != bool(jumper):
                jumper = sim.touch_down(play.jump.rect.center) if jump else jumper.up()
            sim.step()
    for finger in filter(None, (thumb, jumper)):
        finger.up()
    sim.wait_for("Won")
