#include <array>
#include <sstream>

#include "core/errors.h"
#include "sources/catalog.h"
#include "support/catch.h"
#include "verify/host.h"
#include "verify/other_jobs.h"
#include "verify/verify.h"

namespace kvplan::testing {
namespace {

TEST_CASE("A missing driver, an old one and a missing card are told apart") {
  // With no driver at all, CUDA reports one that is too old.
  CHECK_THAT(why_no_gpu({0, 13000, true}), mentions("no NVIDIA driver was found"));
  CHECK_THAT(why_no_gpu({12080, 13000, true}), mentions("up to 12.8, and this build needs 13.0"));
  CHECK_THAT(why_no_gpu({13000, 13000, false, true}), mentions("sees no GPU"));
  CHECK_THAT(why_no_gpu({13000, 13000, false, false, "system not yet initialized"}),
             mentions("did not start: system not yet initialized"));
}

TEST_CASE("The driver's figures are read in their units") {
  CHECK(*memory_peak_gb_s(1'215'000, 5120) == Approx(1555.2));  // the A100 40GB's datasheet
  CHECK_FALSE(memory_peak_gb_s(0, 5120));
  const std::array<char, 16> id{'\xff', 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  CHECK(uuid_text(id) == "GPU-ff010203-0405-0607-0809-0a0b0c0d0e0f");
  std::istringstream meminfo("MemTotal: 900 kB\nMemFree: 10 kB\nMemAvailable:    700 kB\n");
  CHECK(available_bytes(meminfo) == 700 * kKiB);
  std::istringstream without("MemTotal: 900 kB\n");
  CHECK_THROWS_AS(available_bytes(without), UnavailableError);
}

TEST_CASE("A card takes a preset's figures only if it is that card") {
  Catalog catalog;
  std::vector<Gpu> presets;
  for (const std::string& name : catalog.gpu_names()) presets.push_back(catalog.gpu(name));
  const auto match = [&](const std::string& name, Count mib, double peak_gb_s) {
    const Gpu gpu =
        gpu_of({.name = name, .total_bytes = mib * kMiB, .peak_gb_s = peak_gb_s}, presets);
    CHECK(gpu.memory_bytes == mib * kMiB);
    if (gpu.name.empty()) CHECK(gpu.bandwidth_gb_s == peak_gb_s);
    return gpu.name;
  };
  CHECK(match("NVIDIA H100 80GB HBM3", 81089, 3352) == "h100");
  CHECK(match("NVIDIA H100 PCIe", 81008, 2039) == "h100-pcie");
  CHECK(match("NVIDIA H200", 143156, 4916) == "h200");
  CHECK(match("NVIDIA A100-SXM4-80GB", 81153, 2039) == "a100-80gb");
  CHECK(match("NVIDIA A100 80GB PCIe", 81153, 1935) == "a100-80gb-pcie");
  CHECK(match("NVIDIA A10G", 22587, 600) == "a10g");
  CHECK(match("Tesla T4", 14913, 320) == "t4");
  CHECK(match("NVIDIA GeForce RTX 3090 Ti", 24124, 1008).empty());
  CHECK(match("NVIDIA H100 80GB HBM3 MIG 3g.40gb", 40448, 3352).empty());
}

TEST_CASE("A job is found however little memory it leaves in use") {
  const auto found = [](const std::string& uuid, const std::string& name = "NVIDIA L4") {
    return has_other_jobs({.name = name, .uuid = uuid}, KVPLAN_NVML);
  };
  const std::string small_job = std::to_string(100 * kMiB);
  CHECK(found(small_job));
  CHECK_FALSE(found(std::to_string(30 * kMiB)));
  CHECK_FALSE(found("-1"));
  CHECK_FALSE(found("GPU-unknown"));
  CHECK_FALSE(found(small_job, "NVIDIA H100 80GB HBM3 MIG 3g.40gb"));
  CHECK_FALSE(has_other_jobs({.uuid = small_job}, "libnot-installed.so"));

  const CardInfo card{.memory = GENERATE(CardInfo::Memory::dedicated, CardInfo::Memory::unified),
                      .total_bytes = 24 * kGiB,
                      .has_other_jobs = true};
  const Bytes free_bytes = card.total_bytes - 400 * kMiB;
  CHECK_THROWS_WITH(admit(card, free_bytes, std::nullopt, {}), mentions("other work is using"));
  CHECK(admit(card, free_bytes, 8 * kGiB, {}).keep_free_bytes);
}

TEST_CASE("A card is filled only on terms that leave other work alone") {
  CardInfo card{.total_bytes = 80 * kGiB};
  const auto terms = [&](Bytes free_bytes, std::optional<Bytes> given_bytes = std::nullopt) {
    return admit(card, free_bytes, given_bytes, {});
  };
  SECTION("dedicated memory") {
    const Admission idle = terms(80 * kGiB - 555 * kMiB);
    CHECK(idle.memory_bytes == 80 * kGiB);
    CHECK_FALSE(idle.keep_free_bytes);
    CHECK_THROWS_WITH(terms(30 * kGiB), mentions("other work is using the card: 50.00 GiB") &&
                                            mentions("--memory 29568MiB"));
    CHECK(terms(30 * kGiB, 29568 * kMiB).keep_free_bytes == kGiB);
    CHECK_THROWS_AS(terms(30 * kGiB, 29569 * kMiB), UnavailableError);
    CHECK_THROWS_WITH(terms(100 * kMiB), mentions("free some of it"));
  }
  SECTION("memory shared with the system") {
    card.memory = GENERATE(CardInfo::Memory::unified, CardInfo::Memory::wsl);
    CHECK(terms(80 * kGiB).keep_free_bytes == 8 * kGiB);
    CHECK(terms(74 * kGiB).memory_bytes == 66 * kGiB - 128 * kMiB);
    CHECK_THROWS_AS(terms(74 * kGiB, 70 * kGiB), UnavailableError);
    CHECK_THROWS_WITH(terms(40 * kGiB), mentions("other work"));
    CHECK(terms(40 * kGiB, 20 * kGiB).memory_bytes == 20 * kGiB);
  }
}

TEST_CASE("A bandwidth floor is a share of the peak or a speed") {
  const Gpu gpu{.bandwidth_gb_s = 3350};
  for (const char* text : {"90%", "0.9", " 3015GB/s", "3015 gb/s", "3.015TB/s"})
    CHECK(parse_bandwidth_floor(text).gb_s(gpu) == Approx(3015));
  for (const char* text : {"", "90", "120%", "3000", "3000GB", "/s", "-1GB/s"})
    CHECK_THROWS_WITH(parse_bandwidth_floor(text), mentions("such as 90%"));
  CHECK_THROWS_AS(parse_bandwidth_floor("90%").gb_s({}), InputError);
}

}  // namespace
}  // namespace kvplan::testing
