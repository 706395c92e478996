"""Solves MiniGrid environments with exeunt, and plays each route to its reward: `minigrid_routes.py [SEEDS]`.

A route is the fewest cells walked. MiniGrid also charges for turning, picking up and opening, which exeunt does not
model, so the reward is good but not proven best. Nor does it model that the agent carries one thing at a time: with two
keys, the first would have to be put down.
"""

import sys
from itertools import pairwise
from typing import Any

import gymnasium
import numpy as np
from minigrid.core.actions import Actions
from minigrid.core.constants import DIR_TO_VEC

import exeunt

ENVIRONMENTS = ["MiniGrid-DoorKey-16x16-v0", "MiniGrid-MultiRoom-N6-v0", "MiniGrid-LavaCrossingS11N5-v0"]


def map_of(world: Any) -> exeunt.Map:
    legend: dict[str, Any] = {"": "floor", "wall": "wall", "lava": "wall", "goal": "exit", "door": "floor"}
    cells = np.full((world.height, world.width), "", dtype=object)
    for y, x in np.ndindex(cells.shape):
        thing = world.grid.get(x, y)
        if thing is None:
            continue
        name = thing.type
        if thing.type == "key":
            name = f"{thing.color} key"
            legend[name] = {"kind": "key", "name": thing.color}
        elif thing.type == "door" and thing.is_locked:
            name = f"{thing.color} door"
            legend[name] = {"kind": "door", "needs": thing.color}
        cells[y, x] = name
    return exeunt.Map.from_array(cells, legend)


def actions_for(world: Any, step: Any, target: Any) -> list[Actions]:
    """Those that take the agent to the next cell."""
    heading = next(index for index, vector in enumerate(DIR_TO_VEC) if (vector == step).all())
    turns = [[], [Actions.right], [Actions.right, Actions.right], [Actions.left]]
    actions = turns[(heading - world.agent_dir) % 4]
    thing = world.grid.get(*target)
    if thing is not None and thing.type == "key":
        actions.append(Actions.pickup)
    elif thing is not None and thing.type == "door" and not thing.is_open:
        actions.append(Actions.toggle)
    return [*actions, Actions.forward]


def play(environment: gymnasium.Env[Any, Any], seed: int) -> float:
    environment.reset(seed=seed)
    world: Any = environment.unwrapped
    route = exeunt.route(map_of(world), start=world.agent_pos)
    if route.status != "optimal" or route.path is None:
        raise SystemExit(f"seed {seed}: {route}")
    reward = 0.0
    for here, there in pairwise(route.path[:, :2]):
        for action in actions_for(world, there - here, there):
            reward += float(environment.step(action)[1])
    return reward


def main() -> None:
    seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    for name in ENVIRONMENTS:
        environment = gymnasium.make(name)
        rewards = [play(environment, seed) for seed in range(seeds)]
        if min(rewards) <= 0:
            raise SystemExit(f"{name}: seed {rewards.index(min(rewards))} got no reward")
        print(f"{name}: {seeds} of {seeds} won, with a mean reward of {np.mean(rewards):.3f}")


if __name__ == "__main__":
    main()
