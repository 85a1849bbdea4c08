#include "compile/tokens.h"

#include <gmock/gmock.h>

#include "compile/macros.h"

namespace easel::compile {
namespace {

std::vector<std::string> lines_of(std::string_view text) {
    const Tokens tokens = tokenize(text);
    std::vector<std::string> lines;
    for (const TokenSpan line : logical_lines(tokens))
        lines.push_back(std::to_string(line[0].line) + ": " + spelled(line));
    return lines;
}

TEST(Lexer, KeepsNumbersAndLiteralsWhole) {
    EXPECT_THAT(lines_of("f(1'000,2.5f,'\"',\"/*\\\"\",R\"x(a\n)\")x\"...a##b)\nc"),
                testing::ElementsAre("1: f ( 1'000 , 2.5f , '\"' , \"/*\\\"\" , R\"x(a\n)\")x\" ... a ## b )", "3: c"));
}

TEST(Lexer, EndsLinesWhereAPreprocessorDoes) {
    EXPECT_THAT(lines_of("#define A 1 \\ \r\n + /* one\n two */ 2 // three \\\n four\n"
                         "/* five */ # include <a//b.h>\ndon't\nend /* open"),
                testing::ElementsAre("1: # define A 1 + 2", "5: # include <a//b.h>", "6: don 't", "7: end / * open"));
    EXPECT_THAT(lines_of(" // nothing"), testing::IsEmpty());
}

TEST(Lexer, LosesNoTextWhereverItIsCutShort) {
    const std::string_view all = "#if A\\\n/* b */ R\"(c)\" 'd' \"e\\\"\" // f\n#include <g>\n1.h";
    for (std::size_t length = 0; length <= all.size(); ++length) {
        std::string text;
        for (const Token& token : without_directives(tokenize(all.substr(0, length))))
            text.append(token.space).append(token.text);
        EXPECT_EQ(text, all.substr(0, length));
    }
}

TEST(Macros, PasteAndQuoteTheirArgumentsAsWritten) {
    const Tokens tokens =
        tokenize("#define QUOTE(x) #x\n#define PATH(x) QUOTE(sub/x.h)\n#define N(a) a##2\nPATH(N(level))");
    const std::vector<TokenSpan> lines = logical_lines(tokens);
    Macros macros;
    for (const TokenSpan line : lines) macros.obey(line);
    EXPECT_EQ(spelled(macros.expand(lines.back())), "\"sub/level2.h\"");
}

}  // namespace
}  // namespace easel::compile
