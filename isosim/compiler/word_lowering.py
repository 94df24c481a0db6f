"""Lowering for a core whose word is an element of GF(p²)."""

from isosim.algorithms.graph import Node, Op
from isosim.compiler.code import Cell, Constant
from isosim.compiler.lazy_lowering import LazyLowering
from isosim.compiler.lowering import NOTHING, ONE, LoweringOptions, Parts, Value, reduce_scalar
from isosim.models.opcodes import IF_ZERO


class WordLowering(LazyLowering):
    """An element's first part is its whole word. The second is `NOTHING` if it lies in GF(p), and
    the word again if not. A word in GF(p) has a multiple of p as its imaginary part.

    No unit moves a value between the two halves of a word. Formulas rarely take an element apart,
    so products with 1 and with ±i do that.
    """

    def __init__(self, options: LoweringOptions) -> None:
        super().__init__(options)
        self._products = options.instructions.arithmetic.word_products()
        self._halves: dict[Value, Parts] = {}
        """The real and the imaginary part of the words that were joined or taken apart."""

    def reduce(self, value: Value) -> Value:
        """Both halves of the word."""
        return self.emit(self._products.scale, value, ONE)

    def product(self, a: Parts, b: Parts) -> Parts:
        """Of two elements of GF(p²)."""
        return _word(self.emit(self._products.product, a[0], b[0]))

    def schoolbook_product(self, a: Parts, b: Parts) -> Parts:
        """Of two elements of which at least one lies in GF(p)."""
        whole, real = (b, a) if a[1] == NOTHING else (a, b)
        if whole[1] == NOTHING or real[0] == NOTHING:
            return self.multiply(a[0], b[0]), NOTHING
        return _word(self.emit(self._products.scale, whole[0], real[0]))

    def square(self, a: Parts) -> Parts:
        """Of an element of GF(p²)."""
        return _word(self.emit(self._products.square, a[0], a[0]))

    def lower_node(self, node: Node, arguments: list[Parts]) -> Parts:
        """Sums and tests take whole words. What needs the parts gets them as words of their own."""
        match node.op, arguments:
            case Op.LOAD, []:
                assert node.location is not None
                return _word(Value(Cell(node.location, 0)), node.degree)
            case Op.CONSTANT, []:
                parts = [reduce_scalar(part, self.options.modulus) for part in node.constant]
                return self._joined((Value(Constant(parts[0])), Value(Constant(parts[1]))))
            case Op.ADD | Op.SUBTRACT, [a, b]:
                combine = self.add if node.op is Op.ADD else self.subtract
                return _word(combine(a[0], b[0]), 1 if a[1] == b[1] == NOTHING else 2)
            case Op.IF_ZERO, [tested, (kept, is_whole)]:
                # A test looks at a real part, so only the imaginary one needs a word of its own.
                for part in (tested[0], self._imaginary(tested)):
                    if NOTHING not in (part, kept):
                        kept = self.emit(IF_ZERO, part, kept)
                return _word(kept, 1 if is_whole == NOTHING else 2)
            case Op.REAL | Op.IMAGINARY | Op.INVERT | Op.PAIR, _:
                return self._joined(super().lower_node(node, list(map(self._split, arguments))))
        return super().lower_node(node, arguments)

    def _split(self, element: Parts) -> Parts:
        word, is_whole = element
        if is_whole == NOTHING:
            return element
        if word not in self._halves:
            real = self.multiply(word, ONE)
            self._halves[word] = real, self.multiply(self._imaginary(element), ONE)
        return self._halves[word]

    def _imaginary(self, element: Parts) -> Value:
        """A word whose real part is the element's imaginary one."""
        word, is_whole = element
        if is_whole == NOTHING or word in self._halves:
            return self._split(element)[1]
        minus_i = Value(Constant(0, self.options.modulus - 1))
        return self.emit(self._products.product, word, minus_i)

    def _joined(self, parts: Parts) -> Parts:
        real, imaginary = parts
        if imaginary == NOTHING:
            return parts
        if isinstance(real.operand, Constant) and isinstance(imaginary.operand, Constant):
            constant = Constant(real.operand.value, imaginary.operand.value)
            word = Value(constant, real.gates + imaginary.gates)
        else:
            times_i = self.emit(self._products.product, imaginary, Value(Constant(0, 1)))
            word = self.add(real, times_i)
        self._halves[word] = parts
        return _word(word)


def _word(value: Value, degree: int = 2) -> Parts:
    return value, value if degree == 2 else NOTHING
