"""The three games as PettingZoo environments. It needs the extra `learning`."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from henka.engine import Board, Outcome, Side, learning
from henka.engine.facade import MAX_GAME_PLIES
from henka.engine.variant import DEFAULT_VARIANT, get_variant

__all__ = ["env", "raw_env"]

_AGENTS = ("player_0", "player_1")
# No plane counts higher than the blanks of a Bario set.
_HIGHEST_COUNT = 20


class Environment(AECEnv):  # type: ignore[misc]
    """`board` is the game in progress. An illegal action raises IllegalMoveError, and changes nothing."""

    metadata: ClassVar = {"name": "henka_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self, variant: str = DEFAULT_VARIANT, *, max_plies: int | None = None, render_mode: str | None = None
    ) -> None:
        """A game is truncated after `max_plies` steps. 0 is no limit, and None is a match's."""
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise ValueError(f"the render mode is 'ansi' or None, not {render_mode!r}")
        limit = get_variant(variant).max_plies if max_plies is None else max_plies
        if not 0 <= limit <= MAX_GAME_PLIES:
            raise ValueError(f"max_plies is from 0 to {MAX_GAME_PLIES}")
        self.board, self.render_mode, self._max_plies = Board(variant), render_mode, limit or MAX_GAME_PLIES
        self.possible_agents = list(_AGENTS)
        shape, actions = learning.planes(self.board).shape, learning.action_count(variant)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in _AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, _HIGHEST_COUNT, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in _AGENTS
        }

    def action_space(self, agent: str) -> Any:  # noqa: ANN401
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:  # noqa: ANN401
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The option "position" is a text that `Board` takes. The games have no chance, so `seed` is not used."""
        board = Board(self.board.variant, (options or {}).get("position"))
        if outcome := _outcome(board):
            raise ValueError(f"the game is over in this position, by {outcome.reason}")
        self.board, self._plies_left = board, min(self._max_plies, MAX_GAME_PLIES - len(board.move_stack))
        self.agents, self.agent_selection = list(_AGENTS), _AGENTS[board.turn]
        self.rewards, self._cumulative_rewards = dict.fromkeys(_AGENTS, 0), dict.fromkeys(_AGENTS, 0)
        self.terminations, self.truncations = dict.fromkeys(_AGENTS, False), dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, str]] = {agent: {} for agent in _AGENTS}

    def observe(self, agent: str) -> dict[str, Any]:
        """Each agent sees the board from its own side. Only the one to move has legal actions."""
        side, mask = Side(_AGENTS.index(agent)), learning.legal_mask(self.board).view(np.int8)
        if side != self.board.turn or self._is_over(agent):
            mask.fill(0)
        return {"observation": learning.planes(self.board, side), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self._is_over(self.agent_selection):
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("the action is None, but the game is not over")
        self.board.push(learning.move_of(self.board, action))
        self.agent_selection = _AGENTS[self.board.turn]
        self._plies_left -= 1
        if outcome := _outcome(self.board):
            self.terminations = dict.fromkeys(_AGENTS, True)
            self.infos = {agent: {"reason": outcome.reason} for agent in _AGENTS}
            if outcome.winner is not None:
                self.rewards = {_AGENTS[side]: 1 if side == outcome.winner else -1 for side in Side}
                self._accumulate_rewards()
        elif not self._plies_left:
            self.truncations = dict.fromkeys(_AGENTS, True)

    def _is_over(self, agent: str) -> bool:
        return agent not in self.agents or self.terminations[agent] or self.truncations[agent]

    def render(self) -> str | None:
        return str(self.board) if self.render_mode else None

    def close(self) -> None:
        """Nothing is open, but PettingZoo asks for this of whatever renders."""


def _outcome(board: Board) -> Outcome | None:
    """No action declares, so a side that may declare does."""
    return board.outcome() or (Outcome(board.turn, "declaration") if board.can_declare() else None)


raw_env = Environment


def env(variant: str = DEFAULT_VARIANT, *, max_plies: int | None = None, render_mode: str | None = None) -> AECEnv:
    """Return an environment in the wrappers of PettingZoo's own board games: an illegal action loses."""
    raw = Environment(variant, max_plies=max_plies, render_mode=render_mode)
    checked = wrappers.AssertOutOfBoundsWrapper(wrappers.TerminateIllegalWrapper(raw, illegal_reward=-1))
    return wrappers.OrderEnforcingWrapper(checked)
