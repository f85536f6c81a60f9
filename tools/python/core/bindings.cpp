// The extension module gpubench._core. gpubench/_core.pyi declares its types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <exception>

#include "common/base/errors.hpp"
#include "common/base/text.hpp"
#include "common/gpu/poison.hpp"
#include "reports/pages/labels.hpp"
#include "reports/pages/ranking.hpp"
#include "tools/cli/version.hpp"
#include "tools/python/core/meter.hpp"

namespace nb = nanobind;

namespace gpubench::python {
namespace {

/// Carries a Python exception through the harness, which makes a row of any std::exception.
struct Raised {
  std::exception_ptr error;
};

/// Wraps a function that uses Python. The harness runs without the GIL, since a kernel that it
/// waits for may itself wait for a Python callback.
template <class Function>
auto with_python(Function function) {
  return [function] {
    const nb::gil_scoped_acquire gil;
    try {
      return function();
    } catch (const std::exception&) {
      throw Raised{std::current_exception()};  // NOLINT(bugprone-std-exception-baseclass)
    }
  };
}

Meter& meter() {
  // Never destroyed, because the GPU's runtime may have shut down by then.
  static auto* const kMeter = new Meter;
  return *kMeter;
}

template <NamedEnum Enum>
Enum choice_of(const char* option, const std::string& given) {
  std::string name = lowercase(trim(given));
  std::ranges::replace(name, '_', '-');
  const std::optional<Enum> value = from_name<Enum>(name);
  if (!value) throw InputError(unknown_name(option, given, all_names<Enum>()));
  return *value;
}

Verdict verdict_of(const nb::handle& answer) {
  if (answer.is_none()) return {Verdict::Kind::silent};
  if (nb::isinstance<nb::str>(answer))
    return {Verdict::Kind::failed, nb::cast<std::string>(answer)};
  return {nb::cast<bool>(answer) ? Verdict::Kind::passed : Verdict::Kind::failed};
}

Row measure(const nb::callable& call, const std::string& name,
            const std::vector<Fields::Entry>& params, std::optional<double> bytes,
            std::optional<double> flops, const std::optional<std::string>& type,
            const std::string& cache, const std::vector<StridedArray>& outputs,
            const std::optional<nb::callable>& check, const std::optional<nb::callable>& setup,
            std::optional<int> device, double max_time) {
  if (flops.has_value() != type.has_value())
    throw InputError("flops and type go together; the types are " + join(all_names<Arithmetic>()));
  Callable callable{.name = name,
                    .work = {bytes, flops, choice_of<Arithmetic>("type", type.value_or("fp32")),
                             choice_of<Cache>("cache", cache)},
                    .call = with_python([&] { call(); }),
                    .outputs = outputs,
                    .device = device};
  for (const auto& [key, value] : params) callable.params.set(key, value);
  if (setup) callable.setup = with_python([&run = *setup] { run(); });
  if (check) callable.check = with_python([&run = *check] { return verdict_of(run()); });
  callable.settings.max_seconds = max_time;
  callable.settings.stop_requested = with_python([] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    return false;
  });
  try {
    const nb::gil_scoped_release released;
    return meter().measure(callable);
  } catch (const Raised& raised) {
    std::rethrow_exception(raised.error);
  }
}

StridedArray from_dlpack(const nb::ndarray<>& array) {
  StridedArray strided{array.data(), static_cast<std::int64_t>(array.itemsize())};
  for (std::size_t i = 0; i < array.ndim(); ++i) {
    strided.shape.push_back(static_cast<std::int64_t>(array.shape(i)));
    strided.strides.push_back(array.stride(i) * strided.item_bytes);
  }
  return strided;
}

StridedArray from_address(std::uintptr_t address, std::int64_t item_bytes, const Integers& shape,
                          const Integers& strides) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<void*>(address), item_bytes, shape, strides};
}

void poison(const StridedArray& array) {
  gpu::on_device(gpu::device_of(array.data),
                 [&] { gpu::poison_alone(std::array{WordLayout(array)}); });
}

nb::dict dict_of(const Fields& fields) {
  nb::dict dict;
  for (const auto& [key, value] : fields) dict[key.c_str()] = value;
  return dict;
}

nb::dict peaks(const std::optional<std::string>& card) {
  Fields peaks;
  for (const Result& row : peak_rows(meter().describe(card)))
    peaks.set(row.params.text("limit"), or_null(row.peak.value));
  return dict_of(peaks);
}

std::vector<std::string> cards() {
  std::vector<std::string> names;
  std::ranges::transform(meter().table().cards(), std::back_inserter(names), &Card::name);
  return names;
}

std::pair<std::vector<Place>, std::string> rank(const std::vector<Row>& rows) {
  std::vector<Result> results;
  std::ranges::transform(rows, std::back_inserter(results), &Row::result);
  const std::vector<Place> places = rank_rows(results);
  return {places, to_terminal({ranking_section(results, places)}, false)};
}

void bind_row(nb::module_& module) {
  nb::class_<KernelTime>(module, "Kernel")
      .def_ro("name", &KernelTime::name)
      .def_ro("launches", &KernelTime::launches)
      .def_ro("seconds", &KernelTime::seconds)
      .def_ro("share", &KernelTime::share)
      .def("__repr__", [](const KernelTime& kernel) {
        return "<Kernel " + kernel.name + ": " + format_percent(kernel.share) + ">";
      });

  nb::class_<Row> row(module, "Row");
  const auto property = [&](const char* name, auto of_result) {
    row.def_prop_ro(name, [=](const Row& self) { return std::invoke(of_result, self.result); });
  };
  property("id", &Result::id);
  property("name", &Result::benchmark);
  property("device", &Result::device);
  property("reason", &Result::reason);
  property("seconds", &Result::seconds);
  property("value", &Result::value);
  property("unit", &Result::unit);
  property("fraction_of_peak", &Result::fraction_of_peak);
  property("spread", &Result::spread);
  property("clock_hz", &Result::clock_hz);
  property("warnings", &Result::warnings);
  property("status", [](const Result& result) { return name_of(result.status); });
  property("params", [](const Result& result) { return dict_of(result.params); });
  property("peak", [](const Result& result) { return result.peak.value; });
  property("bound", [](const Result& result) { return result.metrics["bound"]; });
  property("host_seconds", [](const Result& result) { return result.metrics["host_seconds"]; });
  property("kernels",
           [](const Result& result) { return result.kernels.value_or(std::vector<KernelTime>()); });
  row.def("__getstate__", row_to_json);
  row.def("__setstate__",
          [](Row* self, const std::string& text) { new (self) Row(row_from_json(text)); });
  row.def("__repr__", [](const Row& self) { return std::string(trim(table_of({self}))); });
}

void bind(nb::module_& module) {
  // It is a subclass of Exception that lives as long as the process.
  const nb::handle error = PyErr_NewExceptionWithDoc(
      "gpubench.Error", "Bad input, no usable GPU, or an error on the GPU.", nullptr, nullptr);
  module.attr("Error") = error;
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const NoGpuError& cause) {
          PyErr_Format(static_cast<PyObject*>(type), "no usable GPU: %s", cause.what());
        } catch (const std::runtime_error& cause) {
          PyErr_Format(static_cast<PyObject*>(type), "%s", cause.what());
        }
      },
      error.ptr());

  bind_row(module);
  nb::class_<StridedArray>(module, "Array")
      .def_prop_ro(
          "address",
          [](const StridedArray& self) { return reinterpret_cast<std::uintptr_t>(self.data); })
      .def("poison", poison, nb::call_guard<nb::gil_scoped_release>())
      .def_static("from_dlpack", from_dlpack, nb::arg().noconvert())
      .def_static("from_address", from_address);
  nb::class_<Place>(module, "Place")
      .def_ro("row", &Place::row)
      .def_ro("rank", &Place::rank)
      .def_ro("times_best", &Place::times_best);

  using nb::arg;
  module.attr("version") = kVersion;
  module.def("measure", measure, arg("call"), arg("name"), arg("params"), arg("bytes"),
             arg("flops"), arg("type"), arg("cache"), arg("outputs"), arg("check"), arg("setup"),
             arg("device"), arg("max_time"));
  module.def("peaks", peaks, arg("card"));
  module.def("cards", cards);
  module.def("rank", rank);
  module.def("table", table_of);
  module.def("save", save_rows);
  module.def("load", load_rows);
}

}  // namespace
}  // namespace gpubench::python

NB_MODULE(_core, module) { gpubench::python::bind(module); }
