// Each thread keeps a row or a column (a line) in registers. In each step one line is broadcast
// through shared memory, and finished elements go to the matrix there. N is the compile-time size
// of the register arrays.
#include "benches/workloads/factor/reflector.cuh"
#include "benches/workloads/factor/team.cuh"
#include "common/gpu/dispatch.hpp"
#include "common/gpu/launch.cuh"

namespace gpubench {
namespace {

/// Forward or back substitution. This thread has equation `position`, whose right side is `b`.
template <bool Upper, class T, class Coefficient>
__device__ T substitute(Team<T>& team, int position, T diagonal, T b, Coefficient coefficient) {
  T* const known = team.next_line();
  const T scale = 1 / diagonal;
  for (int step = 0; step < team.n; ++step) {
    const int k = Upper ? team.n - 1 - step : step;
    if (position == k) known[k] = b *= scale;
    __syncthreads();
    if (team.lane < team.n && (Upper ? position < k : position > k)) b -= coefficient(k) * known[k];
  }
  return b;
}

template <class T>
__device__ T& right_side(const FactorBatch<T>& batch, const Team<T>& team, int row) {
  return batch.right_sides[std::int64_t{team.index} * team.n + std::min(row, team.n - 1)];
}

template <class T>
__device__ T diagonal_of(const Team<T>& team, int position) {
  return team.lane < team.n ? team.at(team.lane, position) : 1;
}

/// Orders pivot candidates by magnitude. Those within 2^-40 of each other tie, and the first row
/// wins, as in LAPACK.
struct PivotKey {
  static constexpr int kMask = kLargestFactorN - 1;
  gpu::Sum bits;

  __device__ static PivotKey of(double value, int position, int lane) {
    return {(gpu::bit_cast<gpu::Sum>(fabs(value)) >> 12 << 12) | ((kMask - position) << 6) | lane};
  }
  [[nodiscard]] __device__ int position() const {
    return kMask - (static_cast<int>(bits >> 6) & kMask);
  }
  [[nodiscard]] __device__ int lane() const { return static_cast<int>(bits) & kMask; }
};

template <class T>
__device__ PivotKey find_pivot(const Team<T>& team, T candidate, int position, int k) {
  const bool is_pivot_candidate = position >= k && position < team.n;
  return {team.reduce(is_pivot_candidate ? PivotKey::of(candidate, position, team.lane).bits : 0,
                      [](gpu::Sum a, gpu::Sum b) { return a > b ? a : b; })};
}

// Rows stay with their threads, and only their positions are swapped. Once a row has been the pivot
// its multiplier is zero, and what is left of it is a row of U.
template <class T, int N>
__global__ void __launch_bounds__(kFactorThreads)
    lu_kernel(FactorBatch<T> batch, TeamLayout layout) {
  Team<T> team(batch, layout);
  const int n = team.n;
  const T* const source = batch.matrix(team.index).data + team.lane;
  Remainder<T, N> row(team.lane < n ? n : 0, [&](int i) { return gpu::load_once(source + i * n); });
  int position = team.lane;
  int swapped_with = 0;
  int info = 0;
  for (int k = 0; k < n; ++k) {
    const PivotKey pivot_row = find_pivot(team, row.first(), position, k);
    if (position == k) position = pivot_row.position();
    if (team.lane == pivot_row.lane()) position = k;
    if (team.lane == k) swapped_with = pivot_row.position();

    const auto multiplier_for = [&](T pivot) {
      if (pivot == 0 && info == 0) info = k + 1;
      const T scale = pivot == 0 ? 0 : 1 / pivot;
      const T multiplier = position > k ? row.first() * scale : 0;
      if (team.lane < n) team.at(team.lane, k) = position > k ? multiplier : row.first();
      return multiplier;
    };
    // One lane's stores take as long as a whole warp's, so within a warp shuffles are faster.
    if constexpr (N <= gpu::kWarpSize) {
      const int from = threadIdx.x % gpu::kWarpSize - team.lane + pivot_row.lane();
      row.eliminate_by_lane(multiplier_for(gpu::shuffle(row.first(), from)), from, n - k);
    } else {
      T* const line = team.next_line();
      if (position == k) row.publish(line, n - k);
      __syncthreads();
      row.eliminate(multiplier_for(line[0]), line, n - k);
    }
  }

  __syncthreads();
  team.store(batch, position, n);
  if (team.writes_output) batch.pivots[std::int64_t{team.index} * n + team.lane] = swapped_with + 1;
  if (team.writes_output && team.lane == 0) batch.info[team.index] = info;
  if (!batch.solves) return;

  const auto in_my_row = [&](int k) { return team.at(team.lane, k); };
  T x = substitute<false>(team, position, T{1}, right_side(batch, team, team.lane), in_my_row);
  x = substitute<true>(team, position, diagonal_of(team, position), x, in_my_row);
  if (team.writes_output && info == 0) right_side(batch, team, position) = x;
}

// By symmetry, the first remaining elements of all rows make up the pivot row.
template <class T, int N>
__global__ void __launch_bounds__(kFactorThreads)
    cholesky_kernel(FactorBatch<T> batch, TeamLayout layout) {
  Team<T> team(batch, layout);
  const int n = team.n;
  const int lane = team.lane;
  const T* const source = batch.matrix(team.index).data + lane;
  Remainder<T, N> row(lane < n ? lane + 1 : 0,
                      [&](int i) { return gpu::load_once(source + i * n); });
  int info = 0;
  for (int k = 0; k < n; ++k) {
    T* const line = team.next_line();
    // Finished rows write zeros at the line's end, so that all of it is initialised.
    line[(lane - k) & (layout.size - 1)] = lane >= k ? row.first() : 0;
    __syncthreads();
    if (!(line[0] > 0) && info == 0) info = k + 1;
    const T scale = info == 0 ? rsqrt(line[0]) : 0;
    if (lane >= k && lane < n) team.at(lane, k) = info == 0 ? row.first() * scale : row.first();
    row.eliminate(row.first() * scale * scale, line, n - k);
  }
  __syncthreads();
  team.store(batch, lane, lane + 1);
  if (team.writes_output && lane == 0) batch.info[team.index] = info;
  if (!batch.solves) return;

  const T diagonal = diagonal_of(team, lane);
  T x = substitute<false>(team, lane, diagonal, right_side(batch, team, lane),
                          [&](int k) { return team.at(lane, k); });
  x = substitute<true>(team, lane, diagonal, x, [&](int k) { return team.at(k, lane); });
  if (team.writes_output && info == 0) right_side(batch, team, lane) = x;
}

template <class T, int N>
__global__ void __launch_bounds__(kFactorThreads)
    qr_kernel(FactorBatch<T> batch, TeamLayout layout) {
  Team<T> team(batch, layout);
  const int n = team.n;
  const int lane = team.lane;
  team.load(batch);
  Remainder<T, N> column(lane < n ? n : 0, [&](int i) { return team.at(i, lane); });
  // Reflections preserve a column's 2-norm, so its magnitude is checked only once.
  const T size = column.one_norm();
  const bool is_moderate_column = size == 0 || is_in_safe_range(size);
  for (int k = 0; k < n; ++k) {
    T* line = team.next_line();
    if (lane == k) column.publish(line, n - k);
    __syncthreads();
    T squares;
    T tails;
    const auto multiply = [&] {
      squares = tails = 0;
      column.pair_with(line, n - k, [&](T mine, T theirs) {
        squares += theirs * theirs;
        tails += mine * theirs;
      });
    };
    multiply();
    int exponent = 0;
    if (!is_moderate_column || !is_in_safe_range(line[0] * line[0] + squares)) {
      // The copy includes the zeros that pad the line to a multiple of kRun.
      const auto element_at = [&](int i) { return line[i]; };
      exponent = rescale((n - k + kRun - 1) / kRun * kRun, element_at, team.spare_line());
      line = team.spare_line();
      multiply();
    }
    const Reflector<T> reflector(line[0], squares);
    const T share = reflector.share(column.first(), tails);
    if (lane == k) team.tau(k) = reflector.tau;
    if (lane > k && lane < n) team.at(k, lane) = column.first() - share;
    if (lane < n - k)
      team.at(k + lane, k) = lane == 0 ? reflector.beta : line[lane] * reflector.scale;
    column.eliminate(share * reflector.scale, line, n - k);
    if (exponent != 0 && lane == 0) team.at(k, k) = ldexp(team.at(k, k), exponent);
  }
  __syncthreads();
  team.store(batch, lane, n);
  if (team.writes_output) batch.taus[std::int64_t{team.index} * n + lane] = team.tau(lane);
  if (!batch.solves) return;

  T x = right_side(batch, team, lane);
  int info = 0;
  for (int k = 0; k < n; ++k) {
    if (team.at(k, k) == 0 && info == 0) info = k + 1;
    const T v = lane > k && lane < n ? team.at(lane, k) : static_cast<T>(lane == k);
    x -= team.tau(k) * v * team.reduce(v * x, [](T a, T b) { return a + b; });
  }
  x = substitute<true>(team, lane, diagonal_of(team, lane), x,
                       [&](int k) { return team.at(lane, k); });
  if (team.writes_output && lane == 0) batch.info[team.index] = info;
  if (team.writes_output && info == 0) right_side(batch, team, lane) = x;
}

// Column and row reflections alternate, so the whole matrix stays in shared memory.
template <class T>
__global__ void __launch_bounds__(kFactorThreads)
    bidiagonal_kernel(FactorBatch<T> batch, TeamLayout layout) {
  Team<T> team(batch, layout);
  const int n = team.n;
  team.load(batch);
  T* const taus = batch.taus + std::int64_t{team.index} * 2 * n;
  for (int k = 0; k < n; ++k) {
    const T left =
        reflect_lines(team, k, k, [&](int line, int i) -> T& { return team.at(i, line); });
    if (team.writes_output && team.lane == k) taus[k] = left;
    const T right = k + 1 == n ? 0 : reflect_lines(team, k, k + 1, [&](int line, int i) -> T& {
      return team.at(line, i);
    });
    if (team.writes_output && team.lane == k) taus[n + k] = right;
  }
  __syncthreads();
  team.store(batch, team.lane, n);
}

}  // namespace

template <class T>
void launch_factor(const FactorBatch<T>& batch) {
  const TeamLayout layout(batch.n, sizeof(T), batch.method == Factorisation::qr ? 1 : 0);
  const auto kernel = gpu::with_constant<8, 16, 32, 64>(layout.line, [&](auto size) {
    constexpr int kN = decltype(size)::value;
    return std::array{lu_kernel<T, kN>, cholesky_kernel<T, kN>, qr_kernel<T, kN>,
                      bidiagonal_kernel<T>}
        .at(static_cast<int>(batch.method));
  });
  const std::int64_t teams = kFactorThreads / layout.size;
  gpu::launch(kernel, {divide_up(batch.count, teams), kFactorThreads, teams * layout.vectors * 16},
              batch, layout);
}

template void launch_factor(const FactorBatch<float>&);
template void launch_factor(const FactorBatch<double>&);

}  // namespace gpubench
