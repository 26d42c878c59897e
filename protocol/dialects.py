"""How USI and UCI spell the same things."""

from henka.engine import Analysis, Move, Score, Side

from .options import Option


class Usi:
    name = "usi"
    no_move = "resign"
    clock_prefixes = ("b", "w")
    """By side."""
    declares = True
    offers_ponder_move = True
    reports_result = False
    """Whether `go` tells that the game is over, for managers that do not know the rules."""
    solves_mating_problems = True

    def move(self, move: Move) -> str:
        return move.usi()

    def mate_distance(self, plies: int) -> int:
        return plies

    def option_name(self, option: Option) -> str:
        return option.usi_name or option.name

    def clock_names(self, side: Side, suffix: str) -> tuple[str, str]:
        return self.clock_prefixes[side] + suffix, f"p{side + 1}{suffix}"

    def declaration(self, option: Option) -> str:
        words = ["option name", self.option_name(option), "type", option.kind]
        if option.kind != "button":
            words += ["default", option.default]
        if option.kind == "spin":
            words.append(f"min {option.bounds[0]} max {option.bounds[1]}")
        return " ".join(words + [f"var {choice}" for choice in option.choices])

    def score(self, analysis: Analysis) -> str:
        score = analysis.score
        return f"cp {score.cp}" if score.mate is None else f"mate {self.mate_distance(score.mate)}"

    def info(self, analysis: Analysis, *, numbers_lines: bool) -> str:
        words = [f"info depth {analysis.depth} seldepth {analysis.seldepth}"]
        if numbers_lines:
            words.append(f"multipv {analysis.multipv}")
        words.append(f"score {self.score(analysis)}" + (" lowerbound" if analysis.is_lower_bound else ""))
        speed = round(1000 * analysis.nodes / max(analysis.time, 0.001))
        words.append(f"nodes {analysis.nodes} nps {speed} hashfull {analysis.hashfull} time {int(analysis.time)}")
        if analysis.pv:
            words += ["pv", *map(self.move, analysis.pv)]
        return " ".join(words)


class Uci(Usi):
    name = "uci"
    no_move = "(none)"
    clock_prefixes = ("w", "b")
    declares = False
    reports_result = True
    solves_mating_problems = False

    def move(self, move: Move) -> str:
        return move.uci()

    def mate_distance(self, plies: int) -> int:
        return plies_to_moves(plies)

    def option_name(self, option: Option) -> str:
        return option.name

    def score(self, analysis: Analysis) -> str:
        # Managers read a zero score with a one-move line as a game that is already drawn.
        if analysis.score == Score(cp=0) and len(analysis.pv) == 1:
            return "cp 1"
        return super().score(analysis)


def plies_to_moves(plies: int) -> int:
    moves = (abs(plies) + 1) // 2
    return moves if plies > 0 else -moves
