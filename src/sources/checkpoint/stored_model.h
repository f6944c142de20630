#pragma once

#include <optional>
#include <string>

#include "core/model.h"
#include "sources/checkpoint/store.h"

namespace kvplan {

using ReadAs = std::optional<std::string>;  // the family that --as names

// A model, and the GGUF file of its store that it came from, if any.
struct StoredModel {
  Model model;
  std::string gguf;
};

// The one model that a folder or a repository holds, or the GGUF model of that quantisation.
StoredModel read_store(Store& store, const std::string& quantisation, const ReadAs& family);

StoredModel read_gguf_model(Store& store, const std::string& name, const ReadAs& family);

// `json` is the text of the store's file `name`. The weights are estimated.
Model read_stored_config(Store& store, const std::string& name, std::string json,
                         const ReadAs& family);

std::string file_name(const std::string& path);
std::string without_extension(const std::string& path);  // and without a GGUF part's number

}  // namespace kvplan
