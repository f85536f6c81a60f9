#include "benches/workloads/spmv/problem.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "benches/workloads/common/host_math.hpp"
#include "common/base/errors.hpp"
#include "common/base/random.hpp"

namespace gpubench {
namespace {

template <class T>
using Limits = std::numeric_limits<typename PartOf<T>::type>;

std::vector<double> random_vector(int size, RandomReals<double> random) {
  std::vector<double> vector(size);
#pragma omp parallel for
  for (int i = 0; i < size; ++i) vector[i] = random(i);
  return vector;
}

template <class T>
std::vector<T> convert(const std::vector<double>& real, const std::vector<double>& imag) {
  std::vector<T> numbers(real.begin(), real.end());
  if constexpr (kIsComplex<T>) {
    for (std::size_t i = 0; i < imag.size(); ++i) numbers[i].imag = imag[i];
  }
  return numbers;
}

template <class T>
void require_in_range(const std::vector<double>& numbers) {
  constexpr double kLargest = Limits<T>::max() / 16;
  if (std::ranges::any_of(numbers, [](double number) { return std::abs(number) > kLargest; }))
    throw CannotRun("the matrix's values are too large for this type");
}

}  // namespace

// A complex product is four real ones, so the reference shares no arithmetic with the kernels.
SparseProblem::SparseProblem(std::shared_ptr<const Csr> matrix, std::uint64_t seed)
    : matrix_(std::move(matrix)) {
  const Csr& a = *matrix_;
  real_.x = random_vector(a.columns, {{seed, 1}});
  real_.add_product(1, a, a.values, real_.x);
  if (!a.is_complex()) return;
  imag_.x = random_vector(a.columns, {{seed, 2}});
  real_.add_product(-1, a, a.imag_values, imag_.x);
  imag_.add_product(1, a, a.values, imag_.x);
  imag_.add_product(1, a, a.imag_values, real_.x);
}

void SparseProblem::Part::add_product(double sign, const Csr& a, const std::vector<double>& values,
                                      const std::vector<double>& vector) {
  std::vector<double> product(a.rows);
  std::vector<double> norms(a.rows);
  host::multiply(a.view(values), vector, product, norms);
  for (std::size_t row = 0; row < y.size(); ++row) {
    product[row] = y[row] + sign * product[row];
    norms[row] = std::hypot(magnitudes[row], norms[row]);
  }
  y = std::move(product);
  magnitudes = std::move(norms);
}

template <class T>
const std::vector<T>& SparseProblem::values() {
  require_in_range<T>(real_.magnitudes);
  require_in_range<T>(imag_.magnitudes);
  if constexpr (std::is_same_v<T, double>) {
    return matrix_->values;
  } else {
    const auto* const kept = std::get_if<std::vector<T>>(&converted_values_);
    if (kept != nullptr && !kept->empty()) return *kept;
    require_in_range<T>(matrix_->values);
    require_in_range<T>(matrix_->imag_values);
    // Free the old copy first, so that two are never in memory.
    auto& converted = converted_values_.emplace<std::vector<T>>();
    converted = convert<T>(matrix_->values, matrix_->imag_values);
    return converted;
  }
}

template <class T>
std::vector<T> SparseProblem::x() const {
  return convert<T>(real_.x, imag_.x);
}

template <class T>
Check SparseProblem::check(const std::vector<T>& y) const {
  Check check{.method = "every element of y against Eigen's, within the rounding of its row",
              .values = matrix_->rows};
  const auto passes = [&](int row, const Part& part, double actual) {
    const double length = matrix_->row_starts[row + 1] - matrix_->row_starts[row];
    const double terms = kIsComplex<T> ? 2 * length : length;
    // x has random signs, so partial sums stay near the 2-norm, and their roundings mostly cancel.
    const double tolerance =
        8 * (2 + std::sqrt(terms)) * Limits<T>::epsilon() * part.magnitudes[row] +
        terms * Limits<T>::min();
    if (std::abs(actual - part.y[row]) <= tolerance) return true;
    if (check.mismatches++ == 0) check.first_mismatch = {row, part.y[row], actual};
    return false;
  };
  for (int row = 0; row < matrix_->rows; ++row) {
    if constexpr (kIsComplex<T>) {
      if (passes(row, real_, y[row].real)) passes(row, imag_, y[row].imag);
    } else {
      passes(row, real_, y[row]);
    }
  }
  return check;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define INSTANTIATE(T)                                    \
  template const std::vector<T>& SparseProblem::values(); \
  template std::vector<T> SparseProblem::x() const;       \
  template Check SparseProblem::check(const std::vector<T>&) const
// NOLINTEND(bugprone-macro-parentheses)

INSTANTIATE(float);
INSTANTIATE(double);
INSTANTIATE(Complex<float>);
INSTANTIATE(Complex<double>);

}  // namespace gpubench
