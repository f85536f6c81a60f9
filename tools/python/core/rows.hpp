// Rows as Python holds them, each on its own, and the results that several of them make.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace gpubench::python {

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

}  // namespace gpubench::python
