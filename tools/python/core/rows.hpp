// Rows as Python holds them, each on its own, and the results that several of them make.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace gpubench::python {

/// The `argv` of measured rows. It is the same for every script, so that `compare` misses any row
/// that has gone.
inline constexpr const char* kCommand = "gpubench.measure";

struct Row {
  Result result;
  DeviceRecord device;
  RunInfo run;
};

/// The tables that the terminal would show, without the lines about the GPU.
std::string table_of(const std::vector<Row>& rows);

/// Writes the format that the path's suffix names. Throws InputError.
void save_rows(const std::vector<Row>& rows, const std::string& path);

std::vector<Row> load_rows(const std::string& path);

/// A result of one row, for pickling.
std::string row_to_json(const Row& row);
Row row_from_json(const std::string& text);

}  // namespace gpubench::python
