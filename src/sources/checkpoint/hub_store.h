#pragma once

#include <mutex>

#include "sources/checkpoint/http.h"
#include "sources/checkpoint/hub_reference.h"
#include "sources/checkpoint/store.h"

namespace kvplan {

// A repository on the Hub, held at the commit that its first answer names. A missing repository
// or revision throws InputError; any other refusal throws UnavailableError.
class HubStore final : public Store {
 public:
  explicit HubStore(HubReference reference);
  HubStore(const HubStore&) = delete;
  HubStore& operator=(const HubStore&) = delete;
  ~HubStore() override;

  std::optional<FilePart> read(const std::string& name, Bytes offset, Bytes length) override;
  std::optional<std::string> text(const std::string& name, Bytes limit_bytes) override;
  std::vector<std::string> list() override;
  std::string where(const std::string& name) const override;
  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) override;

  // Asks once, and gives nothing where the Hub does not say.
  std::optional<std::string> current_commit();

 private:
  std::string escaped_revision();
  std::string file_url(const std::string& name);
  std::optional<HttpResponse> get(HttpRequest request);
  [[noreturn]] void explain_refusal(const HttpResponse& response) const;
  void show_progress() const;

  HubReference reference_;
  std::string endpoint_;
  std::string token_;
  bool on_terminal_;
  std::optional<std::vector<std::string>> listing_;

  std::mutex mutex_;  // guards the rest
  std::optional<std::string> commit_;
  Bytes fetched_bytes_ = 0;
  std::size_t files_done_ = 0;
  std::size_t files_ = 0;
};

}  // namespace kvplan
