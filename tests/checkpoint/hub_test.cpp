#include <atomic>
#include <condition_variable>

#include "loopback_server.h"
#include "sources/checkpoint/hub_reference.h"
#include "sources/checkpoint/model_source.h"
#include "support/catch.h"
#include "support/temp_folder.h"

namespace kvplan {
namespace {

using Request = LoopbackServer::Request;
using Reply = LoopbackServer::Reply;

constexpr const char* kCommit = "0123456789abcdef0123456789abcdef01234567";
constexpr const char* kToken = "hf_testsecret";

// The repository org/m, whose weights lie on a second server, as the Hub's do on its CDN.
struct FakeHub {
  std::map<std::string, std::string> files;
  std::atomic<Bytes> served_bytes = 0;
  TempFolder home;
  LoopbackServer cdn;
  LoopbackServer hub;

  FakeHub() {
    for (const char* name :
         {"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE",
          "HF_TOKEN_PATH", "HUGGING_FACE_HUB_TOKEN", "HF_HUB_DISABLE_IMPLICIT_TOKEN"})
      unsetenv(name);
    setenv("no_proxy", "*", 1);
    setenv("HF_HOME", home.path().c_str(), 1);
    setenv("HF_ENDPOINT", (hub.url() + "/").c_str(), 1);
    setenv("HF_TOKEN", kToken, 1);
    hub.handler = [this](const Request& request) { return resolve(request); };
    cdn.handler = [this](const Request& request) { return ranged(request); };
  }

  // One file a page.
  Reply listing(const std::string& path) const {
    const std::size_t page =
        path.ends_with("true") ? 0 : std::stoul(path.substr(path.find('=') + 1));
    const std::string next = fmt::format(
        "Link: <{}/api/models/org/m/tree/main?page={}>; rel=\"next\"\r\n", hub.url(), page + 1);
    return {200, page + 1 < files.size() ? next : "",
            fmt::format(R"([{{"type": "file", "path": "{}"}}])",
                        std::next(files.begin(), static_cast<int>(page))->first)};
  }

  Reply resolve(const Request& request) {
    if (request.path.starts_with("/api/models/org/m/tree/")) return listing(request.path);
    constexpr std::string_view kFiles = "/org/m/resolve/";
    if (!request.path.starts_with(kFiles)) return {401, "X-Error-Code: RepoNotFound\r\n"};
    const std::string name = request.path.substr(request.path.find('/', kFiles.size()) + 1);
    if (!files.contains(name)) return {404, "X-Error-Code: EntryNotFound\r\n"};
    const std::string commit = fmt::format("X-Repo-Commit: {}\r\n", kCommit);
    if (name.ends_with(".json")) return {200, commit, files.at(name)};
    return {302, fmt::format("{}Location: {}/{}\r\n", commit, cdn.url(), name)};
  }

  Reply ranged(const Request& request) {
    const std::string& file = files.at(request.path.substr(1));
    const std::vector<std::string> range = split(request.headers.at("range").substr(6), '-');
    const std::size_t first = std::stoul(range[0]);
    const std::string part = file.substr(first, std::stoul(range[1]) + 1 - first);
    served_bytes += std::ssize(part);
    return {206,
            fmt::format("Content-Range: bytes {}-{}/{}\r\n", first, first + part.size() - 1,
                        file.size()),
            part};
  }

  void cache(const std::string& name) {
    home.write("hub/models--org--m/refs/main", kCommit);
    home.write(fmt::format("hub/models--org--m/snapshots/{}/{}", kCommit, name), files.at(name));
  }
};

Model hub_model(const std::string& source = "org/m") { return load_model_source(source, {}); }

TEST_CASE("ids and addresses name a repository, a revision and a file") {
  const auto parse = [](const char* text) {
    return parse_hub_reference(text, "http://mirror.test");
  };
  for (const char* text : {"org/m", "org/m/", "https://huggingface.co/org/m?x=1", "HF.co/org/m",
                           "http://mirror.test/org/m/tree/main", "hf://org/m",
                           "https://huggingface.co/org/m/blob/main/config.json"})
    CHECK(parse(text) == HubReference{"org/m"});
  for (const char* text :
       {"org/m@refs/pr/7", "hf.co/org/m/tree/refs%2Fpr%2F7", "hf.co/org/m/tree/refs/pr/7"})
    CHECK(parse(text) == HubReference{"org/m", "refs/pr/7"});
  for (const char* text : {"org/m/Q8/a b.gguf",
                           "https://huggingface.co/org/m/resolve/main/Q8/a%20b.gguf?download=true"})
    CHECK(parse(text) == HubReference{"org/m", "main", "Q8/", "a b.gguf"});
  CHECK(parse("org/m@v1:Q4_K_M") == HubReference{"org/m", "v1", "", "", "Q4_K_M"});

  for (const char* text : {"./a/b", "/a/b", "models/a.gguf", "a/b/config.json", "a/b/c", "~/a"})
    CHECK(!parse(text));
  for (const char* text : {"https://huggingface.co.example.test/org/m", "org/m@../x", "org/m@",
                           "https://huggingface.co/datasets/org/m"})
    CHECK_THROWS_AS(parse(text), InputError);
}

TEST_CASE_METHOD(FakeHub, "only headers are fetched, and the token stays with the Hub") {
  files = sharded_checkpoint(5, kMiB);
  const Model model = hub_model("org/m@refs/pr/7");
  CHECK(model.exact_weights_bytes == 5 * kMiB);
  CHECK(model.name == "org/m");
  CHECK(model.location == "org/m");
  CHECK(model.hub_ids == std::vector<std::string>{"org/m"});
  CHECK(served_bytes < 600'000);

  const std::vector<Request> requests = hub.take_requests();
  CHECK(requests.front().path == "/org/m/resolve/refs%2Fpr%2F7/config.json");
  CHECK(requests.back().path.find(kCommit) != std::string::npos);
  for (const Request& request : requests)
    CHECK(request.headers.at("authorization") == std::string("Bearer ") + kToken);
  const std::vector<Request> elsewhere = cdn.take_requests();
  CHECK(elsewhere.size() == 5);
  for (const Request& request : elsewhere) CHECK(!request.headers.contains("authorization"));
}

TEST_CASE_METHOD(FakeHub, "a saved token is used, and follows a relative redirect") {
  files = {{"config.json", llama_config()}};
  unsetenv("HF_TOKEN");
  home.write("token", "hf_saved\r\n");
  hub.handler = [&](const Request& request) {
    std::string path = request.path;
    const std::size_t old = path.find("/old/");
    if (old == std::string::npos) return resolve(request);
    return Reply{307, "Location: " + path.replace(old, 5, "/org/") + "\r\n"};
  };
  CHECK(!hub_model("old/m").exact_weights_bytes);
  CHECK(hub.take_requests().at(1).headers.at("authorization") == "Bearer hf_saved");

  setenv("HF_TOKEN", "hf_a\r\nX-Other: b", 1);
  CHECK(error_of([] { hub_model(); }).starts_with("the Hugging Face token has"));
}

TEST_CASE_METHOD(FakeHub, "headers are fetched in parallel") {
  files = sharded_checkpoint(4, 100);
  std::mutex mutex;
  std::condition_variable arrived;
  int waiting = 0;
  cdn.handler = [&](const Request& request) {
    std::unique_lock lock(mutex);
    ++waiting;
    arrived.notify_all();
    const bool together =
        arrived.wait_for(lock, std::chrono::seconds(5), [&] { return waiting >= 4; });
    return together ? ranged(request) : Reply{400};
  };
  CHECK(hub_model().exact_weights_bytes == 400);
}

TEST_CASE_METHOD(FakeHub, "a long header is read whether or not the server honours Range") {
  std::vector<TensorEntry> tensors(2500);
  for (int i = 0; TensorEntry & tensor : tensors) tensor = {fmt::format("t{}", i++), 400};
  files = {{"config.json", llama_config()}, {"model.safetensors", safetensors_file(tensors)}};
  CHECK(hub_model().exact_weights_bytes == 1'000'000);
  CHECK(served_bytes == std::ssize(files["model.safetensors"]) - 1'000'000);

  cdn.handler = [&](const Request&) { return Reply{200, "", files.at("model.safetensors")}; };
  CHECK(hub_model().exact_weights_bytes == 1'000'000);
}

TEST_CASE_METHOD(FakeHub, "a GGUF file is chosen by name or by quantisation") {
  GgufFile large = gguf_file("llama");
  large.tensors.push_back({"output.weight", {256, 4096}});
  files = {{"config.json", llama_config()},
           {"Q4/m-Q4_K_M.gguf", large.bytes()},
           {"m-BF16.gguf", gguf_file("llama").bytes()},
           {"mmproj-F16.gguf", gguf_file("clip").bytes()}};
  const Model model = hub_model("org/m:q4_k_m");
  CHECK(model.exact_weights_bytes == 4096 + 2 * kMiB);
  CHECK(model.location == "org/m/Q4/m-Q4_K_M.gguf");
  CHECK(served_bytes < 200'000);
  CHECK(hub_model("org/m/Q4/m-Q4_K_M.gguf") == model);
  CHECK(hub_model(hub.url() + "/org/m/blob/main/Q4/m-Q4_K_M.gguf") == model);
  CHECK(error_of([] { hub_model(); }).starts_with("org/m has 2 GGUF models"));
  CHECK(error_of([] { hub_model("org/m:F16"); }).starts_with("org/m has no GGUF file for 'F16'"));
}

TEST_CASE_METHOD(FakeHub, "each refusal has its own message, and none shows the token") {
  const auto refuse = [&](int status, const std::string& header) {
    hub.handler = [=](const Request&) { return Reply{status, header + "\r\n", kToken}; };
    return [] { hub_model(); };
  };
  CHECK(error_of<UnavailableError>(refuse(403, "X-Error-Code: GatedRepo")) ==
        "org/m is gated; accept its terms at https://huggingface.co/org/m and use a token of that "
        "account");
  CHECK(error_of(refuse(404, "X-Error-Code: RepoNotFound")) ==
        "org/m is no local path, and the Hub has no such model; check the spelling and the token's "
        "access");
  CHECK(error_of(refuse(404, "X-Error-Code: RevisionNotFound")) == "org/m has no revision 'main'");
  CHECK(error_of<UnavailableError>(
            refuse(401, std::string("X-Error-Message: Invalid credentials ") + kToken)) ==
        "the Hub does not accept the token; set HF_TOKEN to a valid one");
  CHECK(error_of<UnavailableError>(refuse(429, R"(RateLimit: "api";r=0;t=55)")) ==
        "the Hub is rate-limiting requests; try again in 55 seconds");
  CHECK(hub.take_requests().size() == 5);

  CHECK(error_of<UnavailableError>(refuse(503, "Retry-After: 0")) ==
        "the Hub answered HTTP 503 for org/m; try again later");
  CHECK(hub.take_requests().size() == 3);
  CHECK(error_of<UnavailableError>(refuse(302, "Location: /again")).ends_with("in a loop"));
}

TEST_CASE_METHOD(FakeHub, "a stalled or failed request is tried again") {
  files = sharded_checkpoint(1, 100);
  setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1", 1);
  std::mutex mutex;
  std::condition_variable retried;
  int calls = 0;
  cdn.handler = [&](const Request& request) {
    std::unique_lock lock(mutex);
    const int call = ++calls;
    retried.notify_all();
    if (call == 1) retried.wait_for(lock, std::chrono::seconds(8), [&] { return calls > 1; });
    if (call == 1) return Reply{400};
    return call == 2 ? Reply{500, "Retry-After: 0\r\n"} : ranged(request);
  };
  CHECK(hub_model().exact_weights_bytes == 100);
  unsetenv("HF_HUB_DOWNLOAD_TIMEOUT");
}

TEST_CASE_METHOD(FakeHub, "the local cache answers when whole, and offline when it can") {
  files = sharded_checkpoint(2, 1000);
  setenv("HF_HUB_OFFLINE", "Yes", 1);
  CHECK(error_of<UnavailableError>([] { hub_model(); }).find("HF_HUB_OFFLINE") !=
        std::string::npos);
  for (const char* name :
       {"config.json", "model.safetensors.index.json", "model-00001-of-00002.safetensors"})
    cache(name);
  CHECK(!hub_model().exact_weights_bytes);
  CHECK(hub.take_requests().empty());

  unsetenv("HF_HUB_OFFLINE");
  CHECK(hub_model().exact_weights_bytes == 2000);
  CHECK(!hub.take_requests().empty());

  cache("model-00002-of-00002.safetensors");
  CHECK(hub_model().exact_weights_bytes == 2000);
  CHECK(hub.take_requests().size() == 1);  // for the newest commit
  CHECK(hub_model(std::string("org/m@") + kCommit).exact_weights_bytes == 2000);
  CHECK(hub.take_requests().empty());
}

TEST_CASE_METHOD(FakeHub, "a stale cache answers only when the Hub does not") {
  const std::string old_commit(40, 'a');
  home.write("hub/models--org--m/refs/main", old_commit);
  for (const auto& [name, content] : sharded_checkpoint(2, 1000))
    home.write(fmt::format("hub/models--org--m/snapshots/{}/{}", old_commit, name), content);
  files = sharded_checkpoint(2, 3000);
  CHECK(hub_model().exact_weights_bytes == 6000);

  for (const int status : {401, 503}) {
    hub.take_requests();
    hub.handler = [=](const Request&) { return Reply{status}; };
    const Model model = hub_model();
    CHECK(model.exact_weights_bytes == 2000);
    CHECK_THAT(join(model.notes), mentions("cached commit, aaaaaaaa"));
    CHECK(hub.take_requests().size() == 1);
  }
}

TEST_CASE_METHOD(FakeHub, "the token does not follow a listing to another host") {
  hub.handler = [&](const Request& request) {
    if (!request.path.starts_with("/api/")) return resolve(request);
    return Reply{200, fmt::format("Link: <{}/more>; rel=\"next\"\r\n", cdn.url()), "[]"};
  };
  cdn.handler = [](const Request&) { return Reply{200, "", "[]"}; };
  CHECK_THROWS_WITH(hub_model(), mentions("neither a config.json"));
  CHECK(!cdn.take_requests().at(0).headers.contains("authorization"));
}

}  // namespace
}  // namespace kvplan
