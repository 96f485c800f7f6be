#pragma once

#include <concepts>
#include <coroutine>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

namespace lavex::api {

// A coroutine that gives a `Value` or throws. It starts when it is awaited, and ends with this
// object.
template <class Value>
class [[nodiscard]] Task {
 public:
  struct promise_type {
    struct ResumeAwaiter : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> ended) noexcept {
        return ended.promise().awaiter;
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeAwaiter final_suspend() noexcept { return {}; }
    void return_value(Value given) { value.emplace(std::move(given)); }
    void unhandled_exception() { error = std::current_exception(); }

    std::coroutine_handle<> awaiter = std::noop_coroutine();
    std::optional<Value> value;
    std::exception_ptr error;

    // Or the compiler would try to make it from the coroutine's arguments.
    explicit promise_type() = default;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // For the outermost one, which nothing awaits.
  void start() { handle_.resume(); }

  bool await_ready() const noexcept { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> awaiter) noexcept {
    handle_.promise().awaiter = awaiter;
    return handle_;
  }
  Value await_resume() {
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return std::move(*handle_.promise().value);
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// The value of a task that gives none.
struct Nothing {};

// GCC 12 destroys the members of a temporary aggregate or lambda twice if it is made inside a
// co_await expression. So an awaited function takes only a named object, or a temporary that owns
// nothing, such as a lambda that captures by reference.
template <class Argument>
concept NamedOrTrivial =
    std::is_lvalue_reference_v<Argument> || std::is_trivially_destructible_v<Argument>;

}  // namespace lavex::api
