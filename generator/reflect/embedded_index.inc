// Defines `captures` and `index`. Reading the request blocks until the scanner has written the other files.
//
// ccache gives up its direct mode where it sees the usual spelling of these directives, since it cannot know what they
// read. Here that follows from files which it does know.

using request = decltype(std::initializer_list<int>{
%:embed SHEEN_INDEX_REQUEST
});

namespace captures {
#include SHEEN_INDEX_CAPTURES
}

constexpr embedded_index index{{},
                               {
%:embed SHEEN_INDEX_PAGES
                               },
                               {
%:embed SHEEN_INDEX_TABLES
                               }};
