// A coroutine that ASan can follow from stack to stack.
#pragma once

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace kvplan::emulator {

// Runs `body` over and over, one stretch for each resume(). It must never be destroyed, since
// Boost would unwind its stack behind ASan's back.
class Fiber {
 public:
  explicit Fiber(void (*body)()) {
    Allocator allocator(kStackBytes);
    const boost::context::stack_context stack = allocator.allocate();
    own_ = {static_cast<char*>(stack.sp) - stack.size, stack.size};
    other_ = boost::context::fiber(
        std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack), allocator,
        [this, body](boost::context::fiber&& caller) -> boost::context::fiber {
          arrive(nullptr, &caller_);
          other_ = std::move(caller);
          for (;;) body();
        });
  }

  void resume() { jump(own_, nullptr); }
  void yield() { jump(caller_, &caller_); }

 private:
  using Allocator = boost::context::protected_fixedsize_stack;
  static constexpr std::size_t kStackBytes = std::size_t{256} << 10;

  struct Stack {
    const void* bottom = nullptr;
    std::size_t bytes = 0;
  };

  void jump([[maybe_unused]] Stack target, Stack* origin) {
    void* frames = nullptr;
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(&frames, target.bottom, target.bytes);
#endif
    other_ = std::move(other_).resume();
    arrive(frames, origin);
  }

  static void arrive([[maybe_unused]] void* frames, [[maybe_unused]] Stack* origin) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(frames, origin ? &origin->bottom : nullptr,
                                    origin ? &origin->bytes : nullptr);
#endif
  }

  boost::context::fiber other_;  // Whichever side is not running.
  Stack own_;
  Stack caller_;
};

}  // namespace kvplan::emulator
