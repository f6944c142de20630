#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/startup_log.h"

// Engines' logs as text. Figures are found by the words beside them, so no prefix matters.

namespace kvplan {

using LogLines = std::span<const std::string_view>;

inline bool mentions(std::string_view line, std::string_view words) {
  return line.find(words) != std::string_view::npos;
}

// The rest of the line after `words`.
std::optional<std::string_view> text_after(std::string_view line, std::string_view words);

// Nothing where the words are missing, or no number of a plausible size stands beside them.
std::optional<double> number_after(std::string_view line, std::string_view words);
std::optional<Count> count_after(std::string_view line, std::string_view words);
std::optional<Bytes> gib_after(std::string_view line, std::string_view words);
std::optional<Bytes> gib_before(std::string_view line, std::string_view words);

// The outer fields of what Python printed as `'a': 1, 'b': 'x'}` or `a=1, b='x')`. A field that the
// line's end cuts short is left out.
struct PythonField {
  std::string name;
  std::string value;  // a string without its quotes, a dict as JSON, a list as it was printed
};
std::vector<PythonField> python_fields(std::string_view text);
const std::string* find_field(const std::vector<PythonField>& fields, std::string_view name);

// As it would be typed: "--a-b", "1". True is the bare flag and False its "--no-" form.
std::vector<std::string> field_as_flag(const PythonField& field);

// Takes the model and flags from a launch command that a script echoed, if the line has one.
void read_echoed_command(StartupLog& log, std::string_view line, std::string_view launcher);

// Adds the flag unless one of that name is there.
void add_missing_flag(StartupLog& log, std::vector<std::string> flag);

StartupLog read_vllm_lines(LogLines lines);
StartupLog read_sglang_lines(LogLines lines);

}  // namespace kvplan
