"""Whole functions: the field kernels of one prime, and the bare product and square."""

from collections.abc import Callable

from isosim.caches import cached
from isosim.machines.cortex_m4.compiler import sums
from isosim.machines.cortex_m4.compiler.products import METHODS, Method
from isosim.machines.cortex_m4.compiler.reduction import reduce
from isosim.machines.cortex_m4.compiler.selections import keep_if
from isosim.machines.cortex_m4.compiler.squares import square
from isosim.machines.cortex_m4.compiler.writer import LEFT, RESULT, Writer
from isosim.machines.cortex_m4.model.thumb import WORD_BITS, Kernel, Mnemonic, Register
from isosim.models.words import operand_words, split


@cached(16)
def field_kernels(modulus: int, multiplication: str) -> dict[str, Kernel]:
    """On Montgomery residues below 2p. The result may be one of the operands."""
    words = operand_words(modulus, WORD_BITS)
    prime, bound = split(modulus, words, WORD_BITS), split(2 * modulus, words, WORD_BITS)

    def linear(operands: int, write: Callable[[Writer], None]) -> Kernel:
        writer = Writer(operands)
        write(writer)
        return writer.finish(words, words)

    def montgomery(operands: int, method: Method) -> Kernel:
        writer = _product_on_stack(operands, words, method)
        writer.section("reduction")
        reduce(writer, modulus, Register.SP)
        return writer.finish(words, words)

    return {
        "add": linear(2, lambda writer: sums.add(writer, bound)),
        "subtract": linear(2, lambda writer: sums.subtract(writer, bound)),
        "multiply": montgomery(2, METHODS[multiplication]),
        "square": montgomery(1, Method(square)),
        "copy": linear(1, lambda writer: sums.copy(writer, words, LEFT, RESULT)),
        "if_zero": linear(2, lambda writer: keep_if(writer, prime, is_odd=False)),
        "if_odd": linear(2, lambda writer: keep_if(writer, prime, is_odd=True)),
    }


def product_kernel(words: int, multiplication: str) -> Kernel:
    """With no reduction. No register is left for the result's pointer, so it is copied out."""
    writer = _product_on_stack(2, words, METHODS[multiplication])
    source = writer.take()
    writer.emit(Mnemonic.MOV, source, Register.SP)
    sums.copy(writer, 2 * words, source, writer.reload(RESULT))
    return writer.finish(words, 2 * words)


def square_kernel(words: int) -> Kernel:
    """With no reduction, of an operand whose top bit is 0 and which is not the result."""
    writer = Writer(1)
    writer.section("product")
    square(writer, words, RESULT)
    return writer.finish(words, 2 * words)


def _product_on_stack(operands: int, words: int, method: Method) -> Writer:
    writer = Writer(operands, 2 * words, spilled=(RESULT, *method.spills))
    writer.section("product")
    method.write(writer, words, Register.SP)
    return writer
