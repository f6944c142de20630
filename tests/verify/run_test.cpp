// verify() on a card of 640 KiB, where every byte is really written, read and attended to.
#include <cmath>
#include <cstring>
#include <random>

#include "core/errors.h"
#include "core/text.h"
#include "kernels/reference.h"
#include "planning/fit.h"
#include "support/catch.h"
#include "verify/capped_device.h"
#include "verify/decode_step.h"
#include "verify/tiny_model.h"
#include "verify/verify.h"

namespace kvplan::testing {
namespace {

// 90% of 640 KiB less 64 KiB of weights is 512 KiB; a conversation of 40 tokens takes 60 KiB.
struct Trial {
  CappedCard card = tiny_card();
  Query query{.model = std::make_shared<Model>(tiny_model()),
              .engine = std::make_shared<EngineRules>(),
              .context = 40,
              .memory_fraction = 0.9};
  VerifySettings settings{.limits = tiny_limits()};
  std::optional<Bytes> given_bytes;
  std::function<void(Plan&)> amend = [](Plan&) {};

  void use(std::vector<Layer> layers) {
    query.model = std::make_shared<Model>(tiny_model(std::move(layers)));
  }
  // For what does not depend on the attention kernels, which are slow to emulate.
  void use_plain_reads() { card.info.compute_capability = 75; }

  Verification run() {
    settings.admission = admit(card.info, card.free_bytes(), given_bytes, settings.limits);
    query.gpu = gpu_of(card.info, {});
    query.gpu.memory_bytes = settings.admission.memory_bytes;
    Plan plan = fit(query);
    amend(plan);
    Verification result = verify(plan, *open_capped(card), settings);
    CHECK(card.used_bytes == 0);
    return result;
  }
};

std::vector<std::string> timed_labels(const Verification& result) {
  std::vector<std::string> labels;
  for (const TimedPart& part : result.measured.value().speed.value().parts)
    labels.push_back(part.label + (part.plain_reason ? " read" : ""));
  return labels;
}

// The card's clock counts what the kernels really loaded, so these hold only if verify counts each
// of those bytes once.
void check_sound(const Verification& result) {
  INFO(join(result.failures, " "));
  REQUIRE(result.holds());
  CHECK(result.measured->conversations == result.plan->capacity.by_memory);
  const MeasuredSpeed& speed = result.measured->speed.value();
  CHECK(speed.ceiling.gb_s() == Approx(800));
  for (const TimedPart& part : speed.parts)
    CHECK(part.timing.gb_s() == Approx(part.plain_reason ? 800 : 500));
}

TEST_CASE_METHOD(Trial, "A plan is allocated, checked and timed on the attention kernel") {
  const Verification result = run();
  check_sound(result);
  const Measurement& measured = *result.measured;
  CHECK(measured.conversations == 8);
  CHECK(measured.memory.stop == MeasuredMemory::Stop::budget);
  CHECK(measured.memory.weights_bytes == 64 * kKiB);
  CHECK(measured.memory.cache_bytes == 480 * kKiB);
  CHECK(measured.memory.spare_bytes == 32 * kKiB);
  CHECK(card.peak_bytes == 576 * kKiB + measured.memory.overhead_bytes);
  CHECK(card.refusals == 0);
  CHECK(measured.rows_checked == 24);  // two layers, three conversations, four heads
  CHECK(measured.max_error > 0);
  CHECK(measured.max_error <= kernels::kRowTolerance);

  const MeasuredSpeed& speed = *measured.speed;
  CHECK(speed.conversations == 3);
  CHECK(*speed.attention_gb_s == Approx(500));
  CHECK(speed.ceiling.bytes == 576 * kKiB);
  CHECK(speed.step.median_ms == Approx(180 * 1024 / 500e6 + 64 * 1024 / 800e6));
  CHECK(speed.cache_share == Approx(180.0 / 244));
}

TEST_CASE_METHOD(Trial, "Every kind of layer is timed, by a kernel or as a labelled read") {
  Layer window = tiny_layer();
  window.attention->window = 24;
  Layer chunk = window;
  chunk.attention->chunked = true;
  Layer borrower = window;
  borrower.attention->caches = 0;
  Layer latent = tiny_layer();
  latent.attention->kv_heads = 1;
  latent.attention->latent = Latent{.rank = 64, .rope_dim = 16};
  Layer sparse = latent;
  sparse.attention->selected_tokens = 8;
  sparse.side_caches = {{.width = 32}};
  Layer recurrent = tiny_layer();
  recurrent.attention.reset();
  recurrent.states = {{.recurrent_elements = 1000, .conv_channels = 7, .conv_taps = 3}};
  use({window, chunk, latent, sparse, recurrent, borrower});
  settings.limits.batch = 2;
  card.info.total_bytes = 1024 * kKiB;

  const Verification result = run();
  check_sound(result);
  CHECK(timed_labels(result) == std::vector<std::string>{"GQA 4/2 x 64, window 24",
                                                         "GQA 4/2 x 64, chunk 24", "MLA 4 x 64+16",
                                                         "MLA 4 x 64+16 read", "indexer read",
                                                         "state read"});
  // Three windows, the latent, its 8 selected tokens, the indexer, and the state's whole loads.
  CHECK(result.measured->speed->step.bytes ==
        64 * kKiB + Bytes{2} * (3 * 24 * 512 + 40 * 160 + 8 * 160 + 40 * 64 + 2032));
}

TEST_CASE_METHOD(Trial, "Cache types with a kernel are attended to, and the others read") {
  const std::string dtype = GENERATE("fp16", "fp8", "nvfp4", "q8_0", "fp32");
  query.kv_dtype = parse_cache_dtype(dtype);
  use({tiny_layer(), tiny_layer()});
  settings.limits.batch = 1;
  const Verification result = run();
  check_sound(result);
  const bool kernel = dtype == "fp16" || dtype == "fp8";
  CHECK(result.measured->speed->attention_gb_s.has_value() == kernel);
  CHECK(result.measured->max_error.has_value() == kernel);
  if (!kernel) CHECK_THAT(*result.measured->speed->parts[0].plain_reason, mentions(dtype));
}

TEST_CASE_METHOD(Trial, "An old card gets the fit and the ceiling, and the reason for no more") {
  card.info.compute_capability = 75;
  const Verification result = run();
  check_sound(result);
  CHECK(card.attention_launches == 0);
  CHECK_THAT(*result.measured->speed->parts[0].plain_reason, mentions("compute capability 8.0"));
}

TEST_CASE_METHOD(Trial, "Pools with padded pages are allocated as planned") {
  Layer window = tiny_layer();
  window.attention->window = 20;
  use({tiny_layer(), window});
  // 3 pages of 10 KiB and 4 of 4 KiB; the second pool holds five and a half conversations.
  amend = [](Plan& plan) {
    const PageGroup whole{.layers = {0}, .page_bytes = 10 * kKiB, .page_tokens = 16};
    const PageGroup sliding{PageGroup::Holds::sliding_window, {1}, 4 * kKiB, 8, 20};
    plan.deployment.expected.pools = {{"full", 400 * kKiB, {whole}},
                                      {"window", 88 * kKiB, {sliding}}};
    plan.capacity.by_memory = 5;
  };
  const Verification result = run();
  check_sound(result);
  CHECK(result.measured->memory.cache_bytes == 230 * kKiB);
  CHECK(result.measured->memory.spare_bytes == 282 * kKiB);
  CHECK(result.measured->speed->attention_gb_s);
}

TEST_CASE_METHOD(Trial, "One rank's shard is measured, and counted for all replicas") {
  query.tp = 2;
  query.dp = 3;
  settings.limits.batch = 1;
  const Verification result = run();
  check_sound(result);
  CHECK(timed_labels(result) == std::vector<std::string>{"MQA 2/1 x 64"});
  CHECK(result.measured->memory.conversations == 18);  // 544 KiB over 30 KiB
  CHECK(result.measured->conversations == 54);
}

TEST_CASE_METHOD(Trial, "The count is the card's, not the plan's") {
  use_plain_reads();
  SECTION("when the allocator refuses memory that shows as free") {
    card.withheld_bytes = 200 * kKiB;
    const Verification result = run();
    CHECK(result.measured->conversations == 6);  // (640 - 200 - 64 - 4) / 60
    CHECK(result.measured->memory.stop == MeasuredMemory::Stop::allocator);
    CHECK_THAT(join(result.failures),
               mentions("2 fewer than predicted: the card's memory ran out"));
    CHECK(result.measured->speed);
  }
  SECTION("when allocations consume more than was asked for") {
    card.surcharge_bytes = 30 * kKiB;
    const Verification result = run();
    CHECK(result.measured->conversations == 6);  // the weights' 30 KiB, and three slabs of 150
    CHECK(result.measured->memory.stop == MeasuredMemory::Stop::budget);
    CHECK_FALSE(result.holds());
  }
  SECTION("when the plan promises more than its pages allow") {
    amend = [](Plan& plan) { plan.capacity.by_memory = 9; };
    CHECK_THAT(join(run().failures), mentions("1 fewer than predicted"));
  }
  SECTION("when not even the weights fit") {
    card.withheld_bytes = 600 * kKiB;
    const Verification result = run();
    CHECK(result.measured->conversations == 0);
    CHECK_FALSE(result.measured->speed);
    CHECK_FALSE(result.holds());
  }
}

TEST_CASE_METHOD(Trial, "Rounding slabs up does not cost a conversation that just fits") {
  use_plain_reads();
  query.kv_dtype = parse_cache_dtype("q8_0");
  query.context = 41;
  query.kv_pool_bytes = 8 * 41 * 3 * 272;  // 34 bytes for each 32 values
  query.conversations = 8;
  const Verification result = run();
  check_sound(result);
  CHECK(result.measured->memory.cache_bytes > query.kv_pool_bytes);
}

TEST_CASE_METHOD(Trial,
                 "A budget near the whole card holds only if its overhead covers a context") {
  use_plain_reads();
  query.memory_fraction = 1;
  query.context = 48;  // eight conversations of 72 KiB and the weights are the whole card
  CHECK(run().measured->conversations == 7);

  card.info.total_bytes += 9 * kKiB;
  card.withheld_bytes = 512;
  amend = [](Plan& plan) {
    plan.deployment.ledger.overhead = {{"runtime", 8 * kKiB}};
    plan.deployment.ledger.pool_bytes -= 9 * kKiB;
  };
  const Verification result = run();
  check_sound(result);
  CHECK(result.measured->conversations == 8);
  CHECK(result.measured->memory.overhead_bytes == 8 * kKiB);
}

TEST_CASE_METHOD(Trial, "A wrong result fails the run and withholds the speed") {
  settings.limits.batch = 2;
  settings.limits.checked_elements = 1;  // only the last row of each layer
  std::string expected;
  const auto outputs = [](const auto& buffers) {
    return static_cast<std::uint16_t*>(buffers.outputs);
  };
  SECTION("one value off, in the step alone") {
    card.after_attention = [&](const auto&, const auto& buffers) {
      if (card.attention_launches == 12) outputs(buffers)[2 * 4 * 64 - 1] = 0x3f80;
    };
    expected = "differs from float64";
  }
  SECTION("a NaN in a row that is not sampled") {
    card.after_attention = [&](const auto&, const auto& buffers) { outputs(buffers)[0] = 0x7fc0; };
    expected = "not a number";
  }
  SECTION("one bit of memory flipped") {
    card.after_fill = [](std::byte* data, Bytes bytes) {
      if (bytes == 32 * kKiB) data[bytes - 1] ^= std::byte{1};
    };
    expected = "32.0 KiB did not read back";
  }
  SECTION("a slab in host memory") {
    const std::byte* last = nullptr;
    card.after_fill = [&](const std::byte* data, Bytes) { last = data; };
    card.slowdown = [&](const std::byte* data) { return data == last ? 30.0 : 1.0; };
    CHECK_THAT(join(run().failures), mentions("far slower"));
    return;
  }
  SECTION("faster than the datasheet") {
    amend = [](Plan& plan) { plan.query.gpu = {.name = "slow", .bandwidth_gb_s = 700}; };
    use_plain_reads();
    expected = "faster than the card's memory";
  }
  const Verification result = run();
  CHECK_THAT(join(result.failures), mentions(expected));
  CHECK_FALSE(result.measured->speed);
  CHECK(result.measured->conversations == 8);
}

TEST_CASE_METHOD(Trial, "A plan that L2 could hold gets no speed") {
  use_plain_reads();
  card.info.l2_bytes = 200 * kKiB;
  const Verification result = run();
  CHECK(result.holds());
  CHECK_FALSE(result.measured->speed);
  settings.floor = parse_bandwidth_floor("1%");
  CHECK_THAT(join(run().failures), mentions("no speed to hold against"));
}

TEST_CASE_METHOD(Trial, "Shared memory is never allocated until it runs out") {
  use_plain_reads();
  card.info.memory = GENERATE(CardInfo::Memory::unified, CardInfo::Memory::wsl);
  card.others_bytes = 100 * kKiB;
  SECTION("the plan is for what can be spared") {
    const Verification result = run();
    check_sound(result);
    CHECK(result.plan->query.gpu.memory_bytes == (640 - 102 - 64 - 2) * kKiB);
  }
  SECTION("a pool beyond that stops at the reserve") {
    query.kv_pool_bytes = 2 * kMiB;
    const Verification result = run();
    CHECK(result.measured->memory.stop == MeasuredMemory::Stop::reserve);
    CHECK_FALSE(result.holds());
  }
  CHECK(card.refusals == 0);
  CHECK(card.peak_bytes <= (640 - 102 - 64) * kKiB);
}

TEST_CASE_METHOD(Trial, "Stopping at any stage frees the card") {
  settings.limits.batch = 1;
  const std::string stage = GENERATE("filling memory", "reading it back", "timing a decode step");
  settings.progress = [&](std::string_view now, double) {
    if (now == stage) throw std::domain_error("stop");
  };
  CHECK_THROWS_AS(run(), std::domain_error);
  CHECK(card.peak_bytes > 0);
  CHECK(card.used_bytes == 0);
}

TEST_CASE("Random layers are measured as predicted, each live byte counted once") {
  std::mt19937 random(7);
  const auto pick = [&](int low, int high) {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  for (int round = 0; round < 6; ++round) {
    Trial trial;
    std::vector<Layer> layers(pick(1, 3), tiny_layer());
    for (Layer& layer : layers) {
      Attention& attention = *layer.attention;
      attention.kv_heads = pick(1, 2);
      attention.query_heads = attention.kv_heads * pick(1, 3);
      attention.key_dim = attention.value_dim = Count{32} * pick(1, 2);
      attention.caches = pick(1, 2);
      if (pick(0, 1) == 1) attention.window = pick(10, 50);
      attention.chunked = attention.window && pick(0, 1) == 1;
    }
    trial.use(layers);
    trial.query.context = pick(20, 60);
    trial.settings.limits.batch = pick(1, 2);
    INFO("round " << round);
    check_sound(trial.run());
  }
}

TEST_CASE("Samples give their median and range") {
  const Timing odd = summarize(3'000'000, {9, 1, 2});
  CHECK(odd.median_ms == 2);
  CHECK(odd.gb_s() == Approx(1.5));
  const Timing even = summarize(1, {4, 9, 1, 2});
  CHECK(std::tuple(even.median_ms, even.fastest_ms, even.slowest_ms) == std::tuple(3, 1, 9));
}

}  // namespace
}  // namespace kvplan::testing
