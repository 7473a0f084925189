"""Gives every tile a memory, inserts the copies that its uses need, and checks routes and alignment."""

from collections import defaultdict
from typing import Any

from ..enums import DistribMode
from ..enums import TensorLocation as At
from ..errors import UnsupportedError, blame
from .ir import GM_WRITES, Block, Kernel, Op, Tile, Timeline, walk
from .target import Target

_ROUTES = {At.UB: (At.UB, At.L1), At.L1: (At.L0A, At.L0B, At.BT), At.L0C: (At.L1, At.UB)}
_ROUTE_LIST = ", ".join(f"{source} to {end}" for source, ends in _ROUTES.items() for end in ends)
_CUBE_INPUTS = {"a": At.L0A, "b": At.L0B, "bias": At.BT}
_CUBE_OPS = ("matmul", "matmul_acc", "accumulator")
_RANKS = {At.L1: (1, 2), At.L0A: (2,), At.L0B: (2,), At.BT: (1,)}


def _demands(body: Block) -> dict[Tile, set[At]]:
    """Where the uses of each tile want it."""
    demands: dict[Tile, set[At]] = defaultdict(set)
    for op in reversed(list(walk(body))):
        if op.kind in _CUBE_OPS:
            for role, location in _CUBE_INPUTS.items():
                if op.args.get(role) is not None:
                    demands[op.args[role]].add(location)
        elif op.kind in ("copy", "move", "transpose"):
            is_auto = op.result.location == At.Auto
            ends = demands[op.result] if is_auto else {op.result.location}
            through_l1 = ends <= {At.L0A, At.L0B, At.BT} or (At.UB not in ends and (is_auto or op.kind == "move"))
            demands[op.args["x"]].add(At.L1 if through_l1 else At.UB)
        else:
            for tile in op.tiles():
                demands[tile].add(At.UB)
    return demands


def _stale_views(body: Block) -> set[Op]:
    """Casts and ReLUs that cannot wait for the FixPipe, because their accumulator moves on before they are used."""
    timeline = Timeline(body)
    origins: dict[Tile, tuple[Op, Tile]] = {}
    stale = set()
    for op in timeline.ops:
        for first, accumulator in (origins[tile] for tile in op.tiles() if tile in origins):
            if any(timeline.ops[at].target is accumulator for at in timeline.reach(first, op)):
                stale.add(first)
        if op.kind in ("cast", "relu") and op.result.location == At.L0C:
            origins[op.result] = origins.get(op.args["x"], (op, op.args["x"]))
    return stale


def check_rows(tile: Tile, shape: tuple[int, ...]) -> None:
    row_bytes = shape[-1] * tile.dtype.sizeof()
    if len(tile.shape) >= 2 and row_bytes % 32 != 0:
        raise RuntimeError(
            f"the rows of {tile.dtype}{list(shape)} have {row_bytes} bytes, but in UB they must be a multiple of 32; "
            f"make the last size a multiple of {32 // tile.dtype.sizeof()}, or use a tile of rank 1"
        )


class _Locator:
    def __init__(self, kernel: Kernel, target: Target) -> None:
        self.target = target
        self.demands = _demands(kernel.body)
        self.stale = _stale_views(kernel.body)
        self.producers: dict[Tile, Op] = {}
        self.aliases: dict[Tile, Tile] = {}
        self.out: Block = []
        self.moved: dict[tuple[Tile, At], Tile] = {}

    def rewrite(self, block: Block) -> Block:
        outer = self.out, self.moved
        self.out, self.moved = [], {}
        for op in block:
            op.args = {role: self._resolve(arg) for role, arg in op.args.items()}
            with blame(op.line):
                getattr(self, f"_{op.kind}", self._in_ub)(op)
            op.blocks = [self.rewrite(inner) for inner in op.blocks]
            if op.blocks or op.target is not None:
                self.moved = {}  # the source of a copy may have changed
        result = self.out
        self.out, self.moved = outer
        return result

    def _resolve(self, arg: Any) -> Any:
        if isinstance(arg, tuple):
            return tuple(map(self._resolve, arg))
        return self.aliases.get(arg, arg) if isinstance(arg, Tile) else arg

    def _add(self, op: Op) -> None:
        for tile in (result for result in op.results if isinstance(result, Tile)):
            self.producers[tile] = op
            if tile.location in _RANKS and not (len(tile.shape) in _RANKS[tile.location] and tile.dtype.is_float()):
                ranks = " or ".join(map(str, _RANKS[tile.location]))
                raise RuntimeError(f"{tile.location} takes floats of rank {ranks}, but it is given {tile}")
        self.out.append(op)

    def _wanted(self, tile: Tile) -> At:
        if tile.location != At.Auto:
            return tile.location
        demands = self.demands[tile]
        return At.UB if At.UB in demands or not demands else At.L1 if len(demands) > 1 else next(iter(demands))

    def _whole_copy(self, user: Op, source: Tile, result: Tile) -> Tile:
        args = {"x": source, "offsets": (0,) * len(source.shape), "window": source.shape, "mode": None}
        self._copy(Op("copy", user.line, args, [result], split=user.split))
        return result

    def _bring(self, user: Op, tile: Tile, location: At) -> Tile:
        """The tile in `location`, through L1 if there is no direct route."""
        if tile.location == location:
            return tile
        if (tile, location) not in self.moved:
            hops = location in _ROUTES[At.L1] and tile.location in (At.UB, At.L0C)
            source = self._bring(user, tile, At.L1) if hops else tile
            self.moved[tile, location] = self._whole_copy(
                user, source, Tile(tile.shape, tile.dtype, location, tile.name)
            )
        return self.moved[tile, location]

    def _in_ub(self, op: Op) -> None:
        def bring(arg: Any) -> Any:
            if isinstance(arg, tuple):
                return tuple(map(bring, arg))
            return self._bring(op, arg, At.UB) if isinstance(arg, Tile) else arg

        op.args = {role: bring(arg) for role, arg in op.args.items()}
        if op.kind in GM_WRITES:
            check_rows(op.args["x"], op.args["x"].shape)
        self._add(op)

    def _store(self, op: Op) -> None:
        self._add(op) if op.args["x"].location == At.L0C else self._in_ub(op)

    def _empty(self, op: Op) -> None:
        op.result.location = self._wanted(op.result)
        if op.result.location in (At.L0C, At.FIX):
            raise RuntimeError(f"empty cannot make a tile in {op.result.location}; for an accumulator use zeros_acc")
        self._add(op)

    def _load(self, op: Op) -> None:
        tile = op.result
        tile.location = self._wanted(tile)
        if tile.location in _ROUTES[At.L1]:
            op.results = [Tile(tile.shape, tile.dtype, At.L1, tile.name)]
        elif tile.location == At.UB:
            check_rows(tile, tile.shape)
        self._add(op)
        if op.result is not tile:
            self._whole_copy(op, op.result, tile)

    def _move(self, op: Op) -> None:
        self.aliases[op.result] = self._bring(op, op.args["x"], op.result.location)

    def _cast(self, op: Op) -> None:
        if op.result.location == At.L0C and op.args["x"].location == At.L0C and op not in self.stale:
            op.args["relu"] = op.kind == "relu"
            op.kind = "on_the_way_out"
            self._add(op)
        else:
            op.result.location = At.UB
            self._in_ub(op)

    _relu = _cast

    def _matmul(self, op: Op) -> None:
        if op.target is not None and self.producers[op.target].kind not in _CUBE_OPS:
            raise RuntimeError("acc must come straight from zeros_acc or matmul, but it has been through relu")
        for role, location in _CUBE_INPUTS.items():
            if op.args.get(role) is not None:
                op.args[role] = self._bring(op, op.args[role], location)
        self._add(op)

    _matmul_acc = _accumulator = _matmul

    def _turned(self, op: Op, tile: Tile) -> Tile:
        result = Tile(tile.shape[::-1], tile.dtype, At.L1, tile.name)
        self._add(Op("turned", op.line, {"x": tile}, [result]))
        return result

    def _transpose(self, op: Op) -> None:
        source, wanted = op.args["x"], self._wanted(op.result)
        if source.location in (At.L0A, At.L0B) and self.producers[source].kind == "copy":
            # Load the same window again, turned.
            load = self.producers[source].args
            op.result.location = wanted if wanted in (At.L0A, At.L0B) else source.location
            args = {"x": self._turned(op, load["x"]), "offsets": load["offsets"][::-1], "window": load["window"][::-1]}
            self._copy(Op("copy", op.line, args | {"mode": None}, [op.result]))
        elif source.location == At.L1 or wanted != At.UB:
            self.aliases[op.result] = self._turned(op, self._bring(op, source, At.L1))
        else:
            op.kind, op.args["strides"], op.result.location = "rearrange", (1, source.shape[1]), At.UB
            self._in_ub(op)

    def _copy(self, op: Op) -> None:
        source, result, mode = op.args["x"], op.result, op.args["mode"]
        if result.location == At.Auto:
            wanted = self._wanted(result)
            hops = wanted in _ROUTES[At.L1] and source.location != At.L1
            result.location = At.UB if source.location == At.UB else At.L1 if hops else wanted
        route = source.location, result.location
        self._check_route(op, *route)
        if route == (At.L0C, At.L1) and result.dtype.bits == 32:
            # The FixPipe would write columns of 16 floats, but loads into L0 read columns of 8.
            self._require_l0c_to_ub("a copy of float32 from L0C to L1 goes through UB, and", "cast it to float16 first")
            padded = (result.shape[0], -(-result.shape[1] // 8) * 8)
            op.results, op.args["window"] = [Tile(padded, result.dtype, At.UB, result.name)], padded
            op.args["checked_window"], op.args["mode"] = result.shape, DistribMode.FullVec0
            self._add(op)
            args = {"x": op.result, "offsets": (0, 0), "window": result.shape, "mode": None}
            self._add(Op("copy", op.line, args, [result]))
            return
        if route == (At.L0C, At.UB):
            what = "this tile has to move from L0C to UB" if mode is None else f"{mode} moves from L0C to UB"
            self._require_l0c_to_ub(f"{what}, but", "store it with copy_out and load it again, or choose atlas-350")
        if result.location == At.UB:
            check_rows(result, result.shape)
        elif mode == DistribMode.JoinByN:
            check_rows(source, source.shape)
        self._add(op)

    def _check_route(self, op: Op, source: At, end: At) -> None:
        mode = op.args["mode"]
        if mode is not None:
            from_l0c, to_l1 = "Join" not in mode.name, "Split" not in mode.name and not op.args["only_to_ub"]
            allowed = [(At.L0C, At.UB)] * from_l0c + [(At.UB, At.L1)] * to_l1
            if (source, end) not in allowed:
                listed = " or ".join(f"from {a} to {b}" for a, b in allowed)
                raise RuntimeError(f"{mode} works only {listed}, but this copy goes from {source} to {end}")
        if end not in _ROUTES.get(source, ()):
            raise RuntimeError(f"there is no route from {source} to {end}; the routes are {_ROUTE_LIST}")

    def _require_l0c_to_ub(self, need: str, advice: str) -> None:
        if not self.target.has_path(At.L0C, At.UB):
            raise UnsupportedError(f"{need} {self.target.name} has no path from L0C to UB; {advice}")


def locate(kernel: Kernel, target: Target) -> None:
    kernel.body = _Locator(kernel, target).rewrite(kernel.body)
