"""MORE10's skill levels. Its scores lie closer together than shogi's, and past seven plies depth gains little."""

from ...core.constants import MAX_MOVES
from ...searching.skill import Skill

SKILLS = (
    *(Skill(1, None, MAX_MOVES, temperature) for temperature in (1300, 560, 330, 230, 170, 135, 110, 88, 70)),
    *(Skill(2, None, MAX_MOVES, temperature) for temperature in (95, 75)),
    *(Skill(3, None, 12, temperature) for temperature in (78, 62)),
    *(Skill(4, None, 8, temperature) for temperature in (58, 46)),
    *(Skill(5, None, 5, temperature) for temperature in (46, 36)),
    Skill(6, None, 4, 34),
    Skill(7, None, 3, 30),
    Skill(9, None, 2, 20),
)
