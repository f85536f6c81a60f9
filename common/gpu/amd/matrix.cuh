// Included by common/gpu/arithmetic.cuh. MFMA on CDNA and WMMA on RDNA 3 and 4, in tiles of 16
// x 16. The layouts are those that AMD's matrix instruction calculator gives.
#pragma once

namespace gpubench::gpu {

/// `Step` supplies `Operand` (one lane's part of a row), `kK`, and `issue` (the instruction).
template <Arithmetic Type, class Step>
class TileUnit {
  using Operand = Step::Operand;
  static constexpr int kTiles = 4;  // Independent, to hide the instruction's latency.
  static constexpr int kPerTile = 16 * 16 / kWarpSize;
  static constexpr int kPartsOfRow = Step::kK * storage_bits(Type) / 8 / sizeof(Operand);

 public:
  static constexpr MatrixShape shape() {
    MatrixShape shape{16, 16 * kTiles, Step::kK, kWarpSize, "wmma"};
    if (kWarpSize == 64) shape = {16, 16 * kTiles, Step::kK, kWarpSize, "mfma"};
#ifdef __gfx950__
    shape.has_faster_instruction = Type == Arithmetic::tensor_fp64 ? 0 : 1;
#else
    shape.extra_bias = Type == Arithmetic::tensor_fp8 && kWarpSize == 64 ? 1 : 0;
#endif
    return shape;
  }

  __device__ TileUnit(const void* a, const void* b) {
    const int lane = threadIdx.x % kWarpSize;
    const int part = lane % 16 * kPartsOfRow + lane / 16 % kPartsOfRow;
    a_ = static_cast<const Operand*>(a)[part];
    for (int tile = 0; tile < kTiles; ++tile)
      b_[tile] = static_cast<const Operand*>(b)[16 * kPartsOfRow * tile + part];
  }

  __device__ void multiply(Accumulator<Type> (&accumulators)[kTiles * kPerTile], int steps) const {
    VectorOf<Accumulator<Type>, kPerTile> tiles[kTiles];
    __builtin_memcpy(tiles, accumulators, sizeof(tiles));
#pragma unroll 1
    for (int done = 0; done < steps; done += 8) {
#pragma unroll
      for (int i = 0; i < 8 * kTiles; ++i)
        tiles[i % kTiles] = Step::issue(a_, b_[i % kTiles], tiles[i % kTiles]);
    }
    __builtin_memcpy(accumulators, tiles, sizeof(tiles));
  }

  __device__ static MatrixPlace place(int index) {
    const int lane = threadIdx.x % kWarpSize;
    const int element = index % kPerTile;
    // Rows are either interleaved across the groups of 16 lanes, or contiguous within each group.
    const bool interleaved = Type == Arithmetic::tensor_fp64 || kPartsOfRow == 1;
    const int row =
        interleaved ? element * (kWarpSize / 16) + lane / 16 : lane / 16 * kPerTile + element;
    return {row, index / kPerTile * 16 + lane % 16};
  }

 private:
  Operand a_;
  Operand b_[kTiles];
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define GPUBENCH_TILE_UNIT(type, k, Element, count, builtin, ...)                      \
  struct Step_##type {                                                                 \
    using Operand = std::conditional_t<count == 1, Element, VectorOf<Element, count>>; \
    static constexpr int kK = k;                                                       \
    template <class Tile>                                                              \
    __device__ static Tile issue(Operand a, Operand b, Tile c) {                       \
      return __builtin_amdgcn_##builtin(a, b, c __VA_OPT__(, ) __VA_ARGS__);           \
    }                                                                                  \
  };                                                                                   \
  template <>                                                                          \
  struct MatrixUnit<Arithmetic::type> : TileUnit<Arithmetic::type, Step_##type> {      \
    using TileUnit::TileUnit;                                                          \
  };
// NOLINTEND(bugprone-macro-parentheses)

#if defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
GPUBENCH_TILE_UNIT(tensor_fp16, 16, _Float16, 4, mfma_f32_16x16x16f16, 0, 0, 0)
#endif
#ifdef __gfx908__
GPUBENCH_TILE_UNIT(tensor_bf16, 8, short, 2, mfma_f32_16x16x8bf16, 0, 0, 0)
#endif
#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
GPUBENCH_TILE_UNIT(tensor_bf16, 16, short, 4, mfma_f32_16x16x16bf16_1k, 0, 0, 0)
GPUBENCH_TILE_UNIT(tensor_fp64, 4, double, 1, mfma_f64_16x16x4f64, 0, 0, 0)
#endif
#ifdef __gfx942__
GPUBENCH_TILE_UNIT(tensor_tf32, 8, float, 2, mfma_f32_16x16x8_xf32, 0, 0, 0)
#endif
#if defined(__gfx942__) || defined(__gfx950__)
GPUBENCH_TILE_UNIT(tensor_fp8, 32, long, 1, mfma_f32_16x16x32_fp8_fp8, 0, 0, 0)
#endif
#ifdef __GFX11__
GPUBENCH_TILE_UNIT(tensor_fp16, 16, _Float16, 16, wmma_f32_16x16x16_f16_w32)
GPUBENCH_TILE_UNIT(tensor_bf16, 16, short, 16, wmma_f32_16x16x16_bf16_w32)
#endif
#if defined(__gfx1200__) || defined(__gfx1201__)
GPUBENCH_TILE_UNIT(tensor_fp16, 16, _Float16, 8, wmma_f32_16x16x16_f16_w32_gfx12)
GPUBENCH_TILE_UNIT(tensor_bf16, 16, short, 8, wmma_f32_16x16x16_bf16_w32_gfx12)
GPUBENCH_TILE_UNIT(tensor_fp8, 16, int, 2, wmma_f32_16x16x16_fp8_fp8_w32_gfx12)
#endif

#undef GPUBENCH_TILE_UNIT

}  // namespace gpubench::gpu
