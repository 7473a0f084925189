"""References for conversions, from each format's table of values."""

import ml_dtypes
import numpy as np

ROUNDINGS = ["rn", "rna", "rd", "ru", "rz"]


def hifloat8(code):
    """The value of a positive code. A prefix gives the width of the exponent, which has a sign and a hidden one."""
    bits = f"{code:07b}"
    for prefix, width in {"11": 4, "10": 3, "01": 2, "001": 1, "0001": 0}.items():
        if bits.startswith(prefix):
            exponent, fraction = bits[len(prefix) :][:width], bits[len(prefix) + width :]
            power = int("1" + exponent[1:], 2) * (-1 if exponent[0] == "1" else 1) if width else 0
            return 2.0**power * (1 + int(fraction, 2) / 2 ** len(fraction))
    return 2.0 ** (code - 23) if code else 0.0


def goes_up(values, low, high, low_is_odd, rounding):
    """Whether each value takes the greater of the two magnitudes round it."""
    size = abs(values)
    beyond = (size - low) - (high - size)
    return (size != low) & {
        "rn": (beyond > 0) | ((beyond == 0) & low_is_odd),
        "rna": beyond >= 0,
        "rd": values < 0,
        "ru": values > 0,
        "rz": False,
        "ro": ~low_is_odd,
    }[rounding]


def whole(values, rounding):
    low = np.floor(abs(values))
    return np.copysign(low + goes_up(values, low, low + 1, low % 2 == 1, rounding), values)


class Format:
    def __init__(self, name, bits, largest):
        self.name, self.bits, self.largest = name, bits, largest

    def pack(self, codes):
        if self.bits == 4:
            return (codes[::2] & 15 | codes[1::2] << 4).astype(np.uint8)
        return codes.astype(f"u{self.bits // 8}")


class Integer(Format):
    def __init__(self, name, bits):
        self.least = 0 if name.startswith("u") else -(2 ** (bits - 1))
        super().__init__(name, bits, self.least + 2**bits - 1)

    def round(self, values, rounding, saturates=True):
        """Returns the codes and their values."""
        values = whole(values, rounding) + 0
        values = values.clip(self.least, self.largest) if saturates else values
        return values.astype(np.int64), values


class Tabled(Format):
    def __init__(self, name, bits, table):
        table = np.asarray(table, np.float64)
        self.codes = np.argsort(table)[: np.isfinite(table).sum()]
        self.values = table[self.codes]
        super().__init__(name, bits, self.values[-1])

    def round(self, values, rounding, saturates=True):
        low = np.searchsorted(self.values, abs(values), "right") - 1
        high = np.minimum(low + 1, len(self.values) - 1)
        up = goes_up(values, self.values[low], self.values[high], self.codes[low] % 2 == 1, rounding)
        chosen = np.where(up, high, low)
        return self.codes[chosen] + np.signbit(values) * 2 ** (self.bits - 1), np.copysign(self.values[chosen], values)


class Single(Format):
    def round(self, values, rounding, saturates=True):
        near = abs(values).astype(np.float32)
        low = near.view(np.uint32) - (near > abs(values))
        low += goes_up(values, low.view(np.float32), (low + 1).view(np.float32), low % 2 == 1, rounding)
        result = np.copysign(low.view(np.float32), values).astype(np.float32)
        return result.view(np.uint32), result.astype(np.float64)


def tabled(name, dtype):
    size = np.dtype(dtype).itemsize
    with np.errstate(invalid="ignore"):
        return Tabled(name, 8 * size, np.arange(2 ** (8 * size - 1), dtype=f"u{size}").view(dtype).astype(np.float64))


# By the word that stands for each in a call's name.
FORMATS = {
    "float": Single("float", 32, 1e38),
    "half": tabled("half", np.float16),
    "bfloat16": tabled("bfloat16_t", ml_dtypes.bfloat16),
    "e4m3": tabled("fp8_e4m3fn_t", ml_dtypes.float8_e4m3fn),
    "e5m2": tabled("fp8_e5m2_t", ml_dtypes.float8_e5m2),
    "hif8": Tabled("hifloat8_t", 8, [np.inf if code == 0x6F else hifloat8(code) for code in range(128)]),
    "e2m1x2": Tabled("fp4x2_e2m1_t", 4, [0, 0.5, 1, 1.5, 2, 3, 4, 6]),
    "e1m2x2": Tabled("fp4x2_e1m2_t", 4, np.arange(8) / 4),
    "int4": Integer("int4b_t", 4),
    "int4x2": Integer("int4x2_t", 4),
    **{f"{sign}int{bits}": Integer(f"{sign}int{bits}_t", bits) for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


def sample(source, target, count, random, largest=np.inf):
    """Packed elements of `source` and their values, with ties for `target`. Only an integer target overflows."""
    reach = min(source.largest, target.largest * (3 if isinstance(target, Integer) else 1), 2.0**30, largest)
    values = np.exp(random.uniform(np.log(0.3), np.log(reach), count)) * random.choice([-1, 1], count)
    below, above = (target.round(values, rounding)[1] for rounding in ("rd", "ru"))
    values[::3] = ((below + above) / 2)[::3]
    codes, values = source.round(values, "rz")
    return source.pack(codes), values
