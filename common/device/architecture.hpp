// What the table knows about a GPU architecture. "SM" also stands for AMD's compute unit.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpubench {

/// How far a value can be trusted, weakest first.
enum class Standing : std::uint8_t { inferred, documented, measured };
constexpr auto names_of(Standing /*tag*/) {
  return std::array{"inferred", "documented", "measured"};
}

struct Provenance {
  Standing standing = Standing::inferred;
  std::string source;
};

/// Returns the least trusted provenance, or the first of them in a tie.
inline Provenance weakest(std::initializer_list<Provenance> all) {
  return std::ranges::min(all, {}, &Provenance::standing);
}

/// The provenance of a fact that is reused for a similar instruction. It becomes inferred unless it
/// was measured, since this project's measurements covered both instructions.
inline Provenance by_analogy(Provenance from) {
  if (from.standing != Standing::measured) from.standing = Standing::inferred;
  return from;
}

template <class T>
struct Sourced : Provenance {
  T value{};
};

/// A value from the architecture table. It is empty if no source gives one.
template <class T>
using Fact = std::optional<Sourced<T>>;

template <class T>
T value_or(const Fact<T>& fact, T otherwise) {
  return fact ? fact->value : otherwise;
}

enum class Direction : std::uint8_t { load, store };
constexpr auto names_of(Direction /*tag*/) { return std::array{"load", "store"}; }

inline constexpr std::array kDirections{Direction::load, Direction::store};
inline constexpr std::array kAccessWidths{32, 64, 128};

/// One kind of shared-memory instruction.
struct Access {
  Direction direction;
  int bits;

  [[nodiscard]] int bytes() const { return bits / 8; }
  /// An access narrower than 32 bits uses the data path of a 32-bit one, and takes as long.
  [[nodiscard]] int path_bits() const { return std::max(bits, kAccessWidths[0]); }
};

/// The groups of a warp's lanes that shared memory serves together. Bank conflicts occur only
/// within a group.
using LaneGroups = std::vector<std::vector<int>>;

inline std::size_t lane_count(const LaneGroups& groups) {
  std::size_t count = 0;
  for (const auto& group : groups) count += group.size();
  return count;
}

struct SharedPath {
  Fact<double> bytes_per_clock;  ///< Per SM, without conflicts.
  Fact<LaneGroups> lane_groups;
  /// Neighbouring groups are served as one when, for one of these masks, every lane n touches the
  /// same address as lane n xor mask.
  Fact<std::vector<int>> pairing_masks;
};

/// The tensor types are dense, and accumulate in fp32, except that fp64 accumulates in fp64.
enum class Arithmetic : std::uint8_t {
  fp16,
  bf16,
  fp32,
  fp64,
  tensor_fp16,
  tensor_bf16,
  tensor_tf32,
  tensor_fp8,
  tensor_fp64,
  int32
};
constexpr auto names_of(Arithmetic /*tag*/) {
  return std::array{"fp16",        "bf16",        "fp32",       "fp64",        "tensor-fp16",
                    "tensor-bf16", "tensor-tf32", "tensor-fp8", "tensor-fp64", "int32"};
}

struct Architecture {
  std::string name;  ///< "Hopper". Empty when the table does not know the architecture.
  Fact<int> banks;
  Fact<int> bank_bytes;
  Fact<int> load_store_units;
  Fact<int> memory_multiplier;  ///< Transfers for each cycle of the reported memory clock.
  std::array<SharedPath, kDirections.size() * kAccessWidths.size()> shared_paths;
  Fact<std::int64_t> l1_bytes;                ///< Per SM, including the shared-memory carveout.
  Fact<int> sector_bytes;                     ///< The smallest transfer from L2 for a load.
  Fact<int> dram_fetch_bytes;                 ///< The smallest transfer from DRAM to L2.
  Fact<double> l1_bytes_per_clock;            ///< Per SM.
  Fact<double> l2_bytes_per_clock;            ///< Reads, for the whole GPU.
  Fact<double> l2_reference_bytes_per_clock;  ///< The best measured, which is no physical limit.
  Fact<std::int64_t> l2_bytes;                ///< Set if the runtime reports only part of L2.
  Fact<std::int64_t> last_level_cache_bytes;  ///< Set if the runtime does not report it.
  /// Operations per clock per SM, counting an FMA as two. Zero if the hardware lacks the type.
  std::array<Fact<double>, names_of(Arithmetic{}).size()> arithmetic_rates;

  [[nodiscard]] const Fact<double>& ops_per_clock(Arithmetic type) const {
    return arithmetic_rates.at(static_cast<std::size_t>(type));
  }
  [[nodiscard]] const SharedPath& shared(Access access) const {
    return shared_paths.at(path_index(access));
  }
  SharedPath& shared(Access access) { return shared_paths.at(path_index(access)); }

 private:
  static std::size_t path_index(Access access) {
    return static_cast<std::size_t>(access.direction) * kAccessWidths.size() +
           std::countr_zero(static_cast<unsigned>(access.path_bits() / kAccessWidths[0]));
  }
};

}  // namespace gpubench
