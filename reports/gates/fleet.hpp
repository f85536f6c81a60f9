#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/formats/document.hpp"
#include "reports/gates/fleet_baselines.hpp"
#include "reports/gates/fleet_hosts.hpp"

namespace gpubench {

struct FleetOptions {
  double threshold = 0.05;
  bool hosts_differ = false;
  std::optional<std::int64_t> gpus_per_host;
};

/// `gpubench fleet`: finds faulty or slow GPUs, and hosts that are missing a GPU. It keeps only a
/// few numbers from each row, so it scales to thousands of files.
class Fleet {
 public:
  Fleet(const FleetOptions& options, const Floors& floors) : options_(options), known_(floors) {}

  void add(const std::string& file, const Report& report);
  void add_unreadable(const std::string& file, const std::string& cause);

  [[nodiscard]] Document judge() const;

 private:
  struct Finding {
    ExitCode code;
    std::string text;
  };
  /// A GPU, or a file or a host as a whole.
  struct Member {
    std::string file;
    std::string host;
    Value gpu;
    std::string kind;
    std::vector<Finding> findings;
    bool is_well = true;  ///< The GPU's own run reported no problem.
    bool was_judged = false;

    void take(const Comparison& comparison);
  };
  /// The results of one row from every GPU of a group.
  struct Series {
    Result row;
    std::vector<std::size_t> members;
    std::vector<Figure> figures;
    bool has_recording = false;
  };
  /// The GPUs of one name.
  struct Group {
    std::size_t size = 0;
    bool has_recording = false;
    std::size_t lowered_limits = 0;
    std::map<std::string, Series> by_row;
    std::map<std::string, std::vector<std::size_t>> skipped_by;
    std::map<double, std::vector<std::size_t>> by_lanes;
  };

  void add_gpu(Member member, const DeviceRecord& device, const std::vector<Result>& rows);
  static void find_narrow_links(const Group& group, std::vector<Member>& members);
  static void find_skipped_rows(const Group& group, std::vector<Member>& members);
  void find_outliers(const Series& series, std::vector<Member>& members) const;
  static Document describe(const std::vector<Member>& members, std::vector<std::string> notes);

  FleetOptions options_;
  RecordedBaselines known_;
  HostCensus hosts_;
  std::vector<Member> members_;
  std::map<std::string, Group> groups_;
};

}  // namespace gpubench
