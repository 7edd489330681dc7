// SPIR-V's numbers for the IR's operations, in the order of their enumerations.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

namespace sheen::generator::spirv {

// clang-format off
/// For each `operation`: on unsigned and signed integers, floats and booleans. Only != holds for a NaN.
inline constexpr SpvOp operators[][4] = {
    {SpvOpSNegate, SpvOpSNegate, SpvOpFNegate, SpvOpNop},
    {SpvOpNot, SpvOpNot, SpvOpNop, SpvOpNop},
    {SpvOpNop, SpvOpNop, SpvOpNop, SpvOpLogicalNot},
    {SpvOpIAdd, SpvOpIAdd, SpvOpFAdd, SpvOpNop},
    {SpvOpISub, SpvOpISub, SpvOpFSub, SpvOpNop},
    {SpvOpIMul, SpvOpIMul, SpvOpFMul, SpvOpNop},
    {SpvOpUDiv, SpvOpSDiv, SpvOpFDiv, SpvOpNop},
    {SpvOpUMod, SpvOpNop, SpvOpNop, SpvOpNop},
    {SpvOpShiftLeftLogical, SpvOpShiftLeftLogical, SpvOpNop, SpvOpNop},
    {SpvOpShiftRightLogical, SpvOpShiftRightArithmetic, SpvOpNop, SpvOpNop},
    {SpvOpBitwiseAnd, SpvOpBitwiseAnd, SpvOpNop, SpvOpLogicalAnd},
    {SpvOpBitwiseOr, SpvOpBitwiseOr, SpvOpNop, SpvOpLogicalOr},
    {SpvOpBitwiseXor, SpvOpBitwiseXor, SpvOpNop, SpvOpLogicalNotEqual},
    {SpvOpIEqual, SpvOpIEqual, SpvOpFOrdEqual, SpvOpLogicalEqual},
    {SpvOpINotEqual, SpvOpINotEqual, SpvOpFUnordNotEqual, SpvOpLogicalNotEqual},
    {SpvOpULessThan, SpvOpSLessThan, SpvOpFOrdLessThan, SpvOpNop},
    {SpvOpULessThanEqual, SpvOpSLessThanEqual, SpvOpFOrdLessThanEqual, SpvOpNop},
    {SpvOpUGreaterThan, SpvOpSGreaterThan, SpvOpFOrdGreaterThan, SpvOpNop},
    {SpvOpUGreaterThanEqual, SpvOpSGreaterThanEqual, SpvOpFOrdGreaterThanEqual, SpvOpNop}};

/// For each `math_function`. `GLSLstd450Bad` stands for those that are instructions of SPIR-V itself.
inline constexpr GLSLstd450 math_instructions[] = {
    GLSLstd450Bad, GLSLstd450Acos, GLSLstd450Acosh, GLSLstd450Asin, GLSLstd450Asinh, GLSLstd450Atan, GLSLstd450Atan2,
    GLSLstd450Atanh, GLSLstd450Ceil, GLSLstd450Cos, GLSLstd450Cosh, GLSLstd450Bad,
    GLSLstd450Exp, GLSLstd450Exp2, GLSLstd450FAbs,
    GLSLstd450Floor, GLSLstd450Fma, GLSLstd450NMax, GLSLstd450NMin, GLSLstd450Ldexp, GLSLstd450FMix, GLSLstd450Log,
    GLSLstd450Log2, GLSLstd450Pow, GLSLstd450RoundEven, GLSLstd450Sin, GLSLstd450Sinh, GLSLstd450Sqrt, GLSLstd450Tan,
    GLSLstd450Tanh, GLSLstd450Trunc, GLSLstd450FindUMsb, GLSLstd450FindILsb, GLSLstd450Bad, GLSLstd450Bad,
    GLSLstd450Bad, GLSLstd450SAbs, GLSLstd450SMin, GLSLstd450SMax, GLSLstd450UMin};

/// For each `atomic_operation`: unsigned and signed.
inline constexpr SpvOp atomics[][2] = {
    {SpvOpAtomicLoad}, {SpvOpAtomicStore}, {SpvOpAtomicExchange}, {SpvOpAtomicCompareExchange}, {SpvOpAtomicIAdd},
    {SpvOpAtomicISub}, {SpvOpAtomicAnd}, {SpvOpAtomicOr}, {SpvOpAtomicXor}, {SpvOpAtomicUMin, SpvOpAtomicSMin},
    {SpvOpAtomicUMax, SpvOpAtomicSMax}};
// clang-format on

}  // namespace sheen::generator::spirv
