#include "sources/layer_set.h"

#include "core/errors.h"
#include "core/text.h"

namespace kvplan {

std::vector<int> parse_layer_set(std::string_view text, Count layer_count) {
  std::vector<int> indices;
  for (const std::string& part : split(text, ',')) {
    const std::vector<std::string> stepped = split(part, '/');
    const std::vector<std::string> ends = split(stepped[0], '-');
    const Count first = parse_integer(ends.front());
    const Count last = parse_integer(ends.back());
    const Count step = stepped.size() > 1 ? parse_count(stepped[1]) : 1;
    if (stepped.size() > 2 || ends.size() > 2 || first > last || last >= layer_count)
      reject("{} is not a layer or a range within 0-{}", in_quotes(part), layer_count - 1);
    for (Count index = first; index <= last; index += step)
      indices.push_back(static_cast<int>(index));
    if (std::ssize(indices) > layer_count) reject("a layer is listed twice");
  }
  return indices;
}

std::string format_layer_set(const std::vector<int>& ascending) {
  std::vector<std::string> parts;
  for (std::size_t first = 0; first < ascending.size();) {
    std::size_t last = first;
    const int step = first + 1 < ascending.size() ? ascending[first + 1] - ascending[first] : 1;
    while (last + 1 < ascending.size() && ascending[last + 1] - ascending[last] == step) ++last;
    if (step > 1 && last == first + 1) last = first;
    std::string part = std::to_string(ascending[first]);
    if (last > first) part += fmt::format("-{}", ascending[last]);
    if (last > first && step > 1) part += fmt::format("/{}", step);
    parts.push_back(part);
    first = last + 1;
  }
  return join(parts);
}

}  // namespace kvplan
