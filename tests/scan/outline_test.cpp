#include <gtest/gtest.h>

#include "scanned.hpp"

namespace sheen::generator::testing {
namespace {

/// A word for each entry inside `parent`: "f{}" is a function with a body, "f()" one without, "-" anything else.
std::string members_text(scanned& texts, int parent) {
  source_index& found = texts.index;
  std::string result;
  for (int i = 1; i < found.field(index_field::entry_count); ++i) {
    const outline_entry& entry = found.entry(i);
    if (entry.parent != parent) continue;
    result += std::string(result.empty() ? "" : " ") + (entry.is_friend ? "friend:" : "");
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

std::string outlined(const std::string& text) {
  scanned texts(text);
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
           "list<int> (f)(int) {}",
           "box<static_cast<int>(1)>::type f() {}",
           "int f [[nodiscard]] () {}",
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
  scanned texts(
      "v& operator=(v) = default; bool operator<(v) const {} int operator()(int) {} int operator[](int) {}"
      "v operator<< <int>(v); explicit operator bool() const {} operator ::list<int>() {}");
  source_index& found = texts.index;
  std::vector<name> words;
  for (int i = 1; i < found.field(index_field::entry_count); ++i) words.push_back(found.entry(i).word);
  EXPECT_EQ(words, (std::vector{"="_n, "<"_n, "()"_n, "[]"_n, "<<"_n, conversion_name, conversion_name}));
}

TEST(outline, follows_namespaces) {
  EXPECT_EQ(outlined("namespace a::inline b { int f(); namespace { int g() {} } } inline namespace [[x]] c {} "
                     "namespace d = a::b; extern \"C\" { int h(); } consteval { f(); } int i();"),
            "a::[b::[f() ::[g{}]]] c::[] - h() i()");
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
  scanned texts("using namespace a; using a::f, a::operator+; struct s { using b::b; using enum e; using t = int; };");
  EXPECT_EQ(members_text(texts, 0), "directive declaration s[declaration enumerators -]");
  EXPECT_EQ(texts.index.find(topic::member_usings, 3).count, 2);
}

TEST(outline, a_misread_declaration_does_not_harm_the_next) {
  for (const std::string odd :
       {"template <class T, bool B = n<T> < 3> int f() {}", "template <bool B = a < b> int f() {}"})
    EXPECT_TRUE(outlined(odd + " int g() {} namespace n { int h(); }").ends_with(" g{} n::[h()]")) << odd;
}

TEST(outline, keeps_only_the_declarations_of_the_generator) {
  EXPECT_EQ(scanned("extern \"C++\" { namespace sheen::generator { enum e { a }; namespace n { int f() { {b} } } } }")
                .tokens(),
            "extern \"C++\" { namespace sheen :: generator { enum e { a } ; namespace n { int f ( ) { ... } } } }");
  for (const std::string space : {"sheen::generator", "sheen::generator::lower"})
    EXPECT_FALSE(scanned("namespace " + space + " { struct s { int kept; }; }").find("kept")) << space;
  for (const std::string space :
       {"sheen", "sheen::generator::library::detail", "std::ranges", "sheen::generator {} namespace"})
    EXPECT_TRUE(scanned("namespace " + space + " { struct s { int kept; }; }").find("kept")) << space;
}

TEST(outline, reads_modules) {
  EXPECT_EQ(outlined("export module m; export namespace n { int f(); } export { int g(); } export int h() {}"),
            "- n::[f()] g() h{}");
}

TEST(outline, finds_the_innermost_entry_of_a_token) {
  scanned texts("namespace n { struct s { int f() { return x; } int y; } z; } ; w");
  source_index& found = texts.index;
  EXPECT_EQ(found.open(texts.find("x")).word, "f"_n);
  EXPECT_EQ(found.open(texts.find("z")).word, "s"_n);
  EXPECT_EQ(found.entry_number_at(texts.find("w") - 1), 0);
}

TEST(outline, survives_deep_nesting) {
  EXPECT_TRUE(outlined(repeated("struct s {", 20'000) + repeated("};", 20'000) + "int f();").ends_with(" f()"));
}

}  // namespace
}  // namespace sheen::generator::testing
