#include <gtest/gtest.h>

#include "memory_texts.hpp"

namespace sheen::generator::testing {
namespace {

/// A word for each entry inside `parent`: "f{}" is a function with a body, "f()" one without, "-" anything else.
std::string members_text(memory_texts& texts, int parent) {
  const outline& found = texts.unit_of(main_file).declarations;
  std::string result;
  for (int i = 1; i < found.entries.size; ++i) {
    const outline_entry& entry = found.entries.items[i];
    if (entry.parent != parent) continue;
    result +=
        std::string(result.empty() ? "" : " ") + (entry.undecided ? "?" : "") + (entry.is_friend ? "friend:" : "");
    const std::string label = entry.word ? texts.text_of(entry.name_token) : "";
    switch (entry.kind) {
      case outline_kind::other: result += "-"; break;
      case outline_kind::namespace_body: result += label + "::[" + members_text(texts, i) + "]"; break;
      case outline_kind::class_body: result += label + "[" + members_text(texts, i) + "]"; break;
      case outline_kind::function: result += label + (entry.body ? "{}" : "()"); break;
      case outline_kind::using_directive: result += "directive"; break;
      case outline_kind::using_declaration: result += "declaration"; break;
      case outline_kind::using_enum: result += "enumerators"; break;
    }
  }
  return result;
}

std::string outlined(std::string_view text) {
  memory_texts texts(text);
  return members_text(texts, 0);
}

TEST(outline, finds_the_name_of_each_kind_of_function) {
  for (const std::string declaration : {
           "[[=sheen::stage, nodiscard]] static inline int f(int x) noexcept(true) pre(x > 0) post(r : r > 0) {}",
           "auto f(int (*g)(int), int x = h<1, 2>(3)) -> std::array<int, (2 > 1)> {}",
           "decltype(g(1)) f() {}",
           "__attribute__((always_inline)) std::pair<int, list<int>> f() {}",
           "std::function<void(int)> f() {}",
           "struct point f() {}",
           "extern \"C\" int f() {}",
           "float (f)(float x) {}",
           "vector (f)(vector x) {}",
           "int (&f(int))[3] {}",
           "vector (*f(int))(int) {}",
           "int f() try {} catch (int) {} catch (...) {}",
           "template <class T = int, int N = (3 > 2), template <class> class C = list> T f(T) {}",
           "template <int N, std::enable_if_t<N < 3, int> = 0> int f() {}",
           "template <class T> requires small<T> && (sizeof(T) < 4) || std::is_same_v<T, int> T f(T) {}",
           "template <class T> requires requires(T x) { x + x; } T f(T) requires requires { T{}; } {}",
           "template <> int f<list<int>>(list<int>) {}",
           "template <class T> template <class U> typename box<T>::type box<T>::f(U) const& {}",
           "f::f(int x) : a{x}, base<int>{x}, b(x), c{} {}",
           "template <class... T> f<T...>::f() : T{}... {}",
       })
    EXPECT_EQ(outlined(declaration + " int next() {}"), "f{} next{}") << declaration;
}

TEST(outline, other_declarations_are_not_functions) {
  for (const std::string declaration : {
           "constexpr int a = f(1), b[] = {1, 2};",
           "constexpr auto a = [](int x) { return x; };",
           "std::array<int, f(2)> a{1, 2};",
           "constexpr bool a = b < c;",
           "vector (*pointer)(int);",
           "enum class e : int { a = f(1) };",
           "static_assert(f(1));",
           "template <class T> concept c = requires(T x) { f(x); };",
           "template <class T> using alias [[deprecated]] = list<T>;",
           "template <class T> struct later;",
       })
    EXPECT_EQ(outlined(declaration + " int next() {}"), "- next{}") << declaration;
}

TEST(outline, names_operators_by_their_symbol) {
  memory_texts texts(
      "v& operator=(v) = default; bool operator<(v) const {} int operator()(int) {} int operator[](int) {}"
      "v operator<< <int>(v); explicit operator bool() const {} operator ::list<int>() {}");
  const outline& found = texts.unit_of(main_file).declarations;
  std::vector<name> words;
  for (int i = 1; i < found.entries.size; ++i) words.push_back(found.entries.items[i].word);
  EXPECT_EQ(words, (std::vector{"="_n, "<"_n, "()"_n, "[]"_n, "<<"_n, conversion_name, conversion_name}));
}

TEST(outline, follows_namespaces) {
  EXPECT_EQ(outlined("namespace a::inline b { int f(); namespace { int g() {} } } inline namespace [[x]] c {} "
                     "namespace d = a::b; extern \"C\" { int h(); } consteval { f(); } int i();"),
            "a::[b::[f() ::[g{}]]] c::[] h() i()");
}

TEST(outline, follows_classes) {
  EXPECT_EQ(
      outlined("struct alignas(16) a final : public b<c>, d { int x : 3, y = f(); a() = default; private: "
               "union { int z; }; friend class e; friend a operator+(a, a) {} struct in { int g() {} } member; };"),
      "a[- a() [-] friend:- friend:operator{} in[g{}]]");
  EXPECT_EQ(outlined("template <class T> class a<T*> { int f(); }; struct a<int>::b {}; typedef struct { int x; } c;"),
            "a[f()] b[] [-]");
}

TEST(outline, lists_usings) {
  memory_texts texts(
      "using namespace a; using a::f, a::operator+; struct s { using b::b; using enum e; using t = int; };");
  EXPECT_EQ(members_text(texts, 0), "directive declaration s[declaration enumerators -]");
  EXPECT_EQ(texts.unit_of(main_file).declarations.usings.size, 4);
}

TEST(outline, recovers_after_macros_of_unseen_headers) {
  EXPECT_EQ(
      outlined(
          "TEST(a, b) {} WARNINGS(off) template <class T> int f() {} BEGIN namespace n { int g(); } API int h() {}"),
      "TEST{} WARNINGS() f{} - n::[g()] h{}");
}

TEST(outline, marks_what_may_not_have_been_compiled) {
  EXPECT_EQ(outlined("int a();\n#if U\nint b();\n#if V\n#endif\nusing namespace n;\n#endif\nint c();"),
            "a() ?b() ?directive c()");
  EXPECT_EQ(outlined("#if U\nint a(int) {\n#else\nint a(long) {\n#endif\n}\nint b();\n#if U\nint c();\n#endif"),
            "?a{} b() ?c()");
}

TEST(outline, finds_the_innermost_entry_of_a_token) {
  memory_texts texts("namespace n { struct s { int f() { return x; } int y; } z; } ; w");
  const outline& found = texts.unit_of(main_file).declarations;
  EXPECT_EQ(found.entries.items[found.entry_at(texts.find("x"))].word, "f"_n);
  EXPECT_EQ(found.entries.items[found.entry_at(texts.find("z"))].word, "s"_n);
  EXPECT_EQ(found.entry_at(texts.find("w") - 1), 0);
}

TEST(outline, survives_deep_nesting) {
  EXPECT_TRUE(outlined(repeated("struct s {", 20'000) + repeated("};", 20'000) + "int f();").ends_with(" f()"));
}

}  // namespace
}  // namespace sheen::generator::testing
