#include <gmock/gmock.h>

#include "assets/art_files.hpp"
#include "assets/png.hpp"
#include "assets/preview.hpp"

namespace pulo::assets::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr std::string_view two_tiles =
    R"(<tileset firstgid="1" name="t" tilewidth="2" tileheight="2"><image source="t.png"/></tileset>)";

/// The picture, or else the messages.
Result<Image> drawing_of(const std::string& path, const std::string& map,
                         std::map<std::string, std::string> others = {}) {
    others[path] = map;
    others.try_emplace("t.png", write_png(drawn({"rgkk", "bwkk"})));
    MemoryFiles files(std::move(others));
    Sources sources;
    Diagnostics diagnostics;
    const std::optional<PreviewFile> file = write_preview(path, files, sources, diagnostics);
    if (!file) return failure(diagnostics.render(sources));
    return read_png(file->png);
}

std::string previewed(const std::string& path, const std::string& map, std::map<std::string, std::string> others = {}) {
    const Result<Image> image = drawing_of(path, map, std::move(others));
    return image ? letters(*image) : image.error();
}

std::string tmx(const std::string& layers, std::string_view tileset = two_tiles, const std::string& more = "") {
    return fmt::format(
        "<map {} orientation='orthogonal' width='2' height='1' tilewidth='2' tileheight='2'>\n{}\n{}</map>", more,
        tileset, layers);
}

std::string layer_of(const std::string& data, const std::string& more = "") {
    return fmt::format("<layer {} name='Ground' width='2' height='1'>{}</layer>", more, data);
}

std::string csv_layer(const std::string& gids, const std::string& more = "") {
    return layer_of("<data encoding='csv'>" + gids + "</data>", more);
}

std::string tmj(const std::string& layers) {
    return R"({"layers": [)" + layers +
           R"(], "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 2, "tileheight": 2,
        "properties": [{"name": "data", "type": "string", "value": "x"}], "type": "map",
        "tilesets": [{"firstgid": 1, "name": "t", "tilewidth": 2, "tileheight": 2, "image": "t.png"}]})";
}

TEST(Tiled, ReadsEveryEncodingAsXmlAndAsJson) {
    const std::string expected = "kkrg|kkbw";
    EXPECT_EQ(previewed("m.tmx", tmx(csv_layer("\r\n2,\r\n1\r\n"))), expected);
    EXPECT_EQ(previewed("M.TMX", "\xEF\xBB\xBF" + tmx(layer_of("<data><tile gid='2'/><tile gid='1'/></data>"))),
              expected);
    EXPECT_EQ(
        previewed("m.tmj", "\xEF\xBB\xBF" + tmj(R"({"data": [2, 1], "type": "tilelayer", "width": 2, "height": 1})")),
        expected);
    const std::map<std::string, std::string> encoded{{"", "AgAAAAEAAAA="},
                                                     {"zlib", "eJxjYmBgYARiAAAcAAQ="},
                                                     {"gzip", "H4sIAAAAAAACA2NiYGBgBGIAcb+7nwgAAAA="},
                                                     {"zstd", "KLUv/QRYQQAAAgAAAAEAAABjURJd"}};
    for (const auto& [compression, text] : encoded) {
        const std::string data =
            fmt::format("<data encoding='base64' compression='{}'>\n {}\n</data>", compression, text);
        EXPECT_EQ(previewed("m.tmx", tmx(layer_of(data))), expected);
        const std::string json = fmt::format(
            R"({{"compression": "{}", "data": "{}", "encoding": "base64",
                "type": "tilelayer", "width": 2, "height": 1}})",
            compression, text);
        EXPECT_EQ(previewed("m.json", tmj(json)), expected);
    }
}

TEST(Tiled, HasAllEightFlips) {
    const std::array<std::string, 8> expected{"rg|bw", "rb|gw", "bw|rg", "gw|rb", "gr|wb", "br|wg", "wb|gr", "wg|br"};
    for (std::uint32_t flips = 0; flips < expected.size(); ++flips) {
        const Image image = drawing_of("m.tmx", tmx(csv_layer(fmt::format("{},0", flips << 29 | 1)))).value();
        EXPECT_EQ(letters(image.cropped({0, 0, 2, 2})), expected[flips]) << flips;
    }
}

TEST(Tiled, CutsAnExternalTilesetByMarginSpacingAndKey) {
    const std::map<std::string, std::string> files{
        {"sets/a.tsx",
         "<tileset tilewidth='2' tileheight='2' margin='1' spacing='1'><image source='a.png' "
         "trans='ff00ff'/></tileset>"},
        {"sets/a.tsj",
         R"({"tilewidth": 2, "tileheight": 2, "margin": 1, "spacing": 1,
             "image": "a.png", "transparentcolor": "#ff00ff"})"},
        {"sets/a.png", write_png(drawn({"kkkkkk", "krrkgm", "krrkgg"}))}};
    for (const std::string_view name : {"sets/a.tsx", "sets\\a.tsj"}) {
        EXPECT_EQ(
            previewed("m.tmx", tmx(csv_layer("8,7"), fmt::format("<tileset firstgid='7' source='{}'/>", name)), files),
            "g.rr|ggrr");
    }
}

TEST(Tiled, GroupsPassOnHidingOffsetTintAndOpacity) {
    const auto grouped = [](const std::string& more) {
        return previewed("m.tmx", tmx(csv_layer("2,2") + "<group " + more + ">" + csv_layer("1,0") + "</group>"));
    };
    EXPECT_EQ(grouped("visible='0'"), "kkkk|kkkk");
    EXPECT_EQ(grouped("offsetx='-1'"), "rgkkk|bwkkk");
    EXPECT_EQ(grouped("tintcolor='#ff0000'"), "rkkk|krkk");
    EXPECT_EQ(grouped("opacity='0.336'"), "??kk|?dkk");
}

TEST(Tiled, LargeTilesStandOnTheirPlaceAndOverlapInRenderOrder) {
    const std::string collection =
        "<tileset firstgid='1'><tileoffset x='0' y='-1'/><tile id='0'><image source='wide.png'/></tile>"
        "<tile id='4' x='2' y='0' width='2' height='1'><image source='t.png'/></tile></tileset>";
    const std::map<std::string, std::string> files{{"wide.png", write_png(drawn({"rrr"}))}};
    EXPECT_EQ(previewed("m.tmx", tmx(csv_layer("1,5"), collection), files), "rrkk|....");
    EXPECT_EQ(previewed("m.tmx", tmx(csv_layer("1,5"), collection, "renderorder='left-down'"), files), "rrrk|....");
}

TEST(Tiled, AnInfiniteMapIsAsLargeAsItsChunksInUse) {
    const std::string chunks =
        "<data encoding='csv'><chunk x='-1' y='0' width='2' height='1'>1,2</chunk><chunk x='64' y='64' width='1' "
        "height='1'>0</chunk></data>";
    const Image image = drawing_of("m.tmx", tmx(layer_of(chunks), two_tiles, "infinite='1'")).value();
    EXPECT_EQ(std::pair(image.width, image.height), std::pair(64, 32));
    EXPECT_EQ(letters(image.cropped({29, 0, 6, 2})), ".rgkk.|.bwkk.");
}

TEST(Tiled, DrawsLayersThatArePictures) {
    const std::map<std::string, std::string> files{{"sky.png", write_png(drawn({"wwb"}))}};
    EXPECT_EQ(previewed("m.tmx", tmx("<imagelayer repeatx='1'><image source='sky.png'/></imagelayer>"), files),
              "wwbw|....");
}

TEST(Tiled, RefusesWithThePlaceAndTheCause) {
    EXPECT_THAT(previewed("m.tmx", "<map orientation='hexagonal'/>"),
                AllOf(HasSubstr("m.tmx:1:1"), HasSubstr("hexagonal"), HasSubstr("Orthogonal")));
    EXPECT_THAT(previewed("m.tmx", tmx(csv_layer("1,3"))),
                AllOf(HasSubstr("m.tmx:3:1"), HasSubstr("column 1, row 0 of the layer 'Ground' holds tile 2")));
    EXPECT_THAT(previewed("m.tmx", tmx(csv_layer("1"))), HasSubstr("1 of its 2 tiles"));
    EXPECT_THAT(previewed("m.tmx", tmx(csv_layer(""))), HasSubstr("0 of its 2 tiles"));
    EXPECT_THAT(previewed("m.tmx", tmx(csv_layer("1,1,1"))), HasSubstr("more than its 2 tiles"));
    EXPECT_THAT(previewed("m.tmx", tmx(csv_layer("1,x"))), HasSubstr("not a tile's number"));
    EXPECT_THAT(previewed("m.tmx", tmx(csv_layer("1,1", "opacity='nan'"))), HasSubstr("must be a number"));
    EXPECT_THAT(previewed("m.tmx", tmx(csv_layer("1,1", "mode='multiply'"))), HasSubstr("blend mode"));
    EXPECT_THAT(previewed("m.tmx", tmx("", "<tileset firstgid='1' source='a.tsx'/>")),
                AllOf(HasSubstr("m.tmx:2:1"), HasSubstr("cannot read 'a.tsx'")));
    EXPECT_THAT(previewed("maps/m.tmx", tmx("", "<tileset firstgid='1' source='D:/art/a.tsx'/>")),
                HasSubstr("cannot read 'D:/art/a.tsx': it is outside"));
    EXPECT_THAT(previewed("m.tmx", "<map>\n<layer"), HasSubstr("m.tmx:2:"));
    EXPECT_THAT(previewed("m.tmj", "{\n\n\"width\": ]"), HasSubstr("m.tmj:3:"));
}

std::string repeated(const std::string& text, int count) {
    std::string whole;
    for (int n = 0; n < count; ++n) whole += text;
    return whole;
}

TEST(Tiled, RefusesFilesThatNameEachOther) {
    EXPECT_THAT(previewed("m.tmx", tmx("", "<tileset firstgid='1' source='m.tmx'/>")), HasSubstr("not a tileset"));
    const std::string model = "<template><tileset firstgid='1' source='a.tx'/><object template='a.tx'/></template>";
    EXPECT_THAT(previewed("m.tmx", tmx("<objectgroup><object template='a.tx'/></objectgroup>"), {{"a.tx", model}}),
                HasSubstr("not a tileset"));
}

TEST(Tiled, RefusesTooManyOfAnything) {
    EXPECT_THAT(previewed("m.tmx", tmx(repeated("<objectgroup/>", 1025))), HasSubstr("more than 1024 layers"));
    EXPECT_THAT(previewed("m.tmx", tmx("", "", repeated("a='' ", 300))), HasSubstr("more than 256 attributes"));
    EXPECT_THAT(previewed("m.tmj", "{" + repeated("\"a\": 1, ", 300)), HasSubstr("more than 256 attributes"));
    EXPECT_THAT(previewed("m.tmx", tmx("<group class='" + std::string(300, 'a') + "'/>")),
                HasSubstr("longer than 256"));
    const std::string objects = "<objectgroup>" + repeated("<object template='a.tx'/>", 200) + "</objectgroup>";
    EXPECT_THAT(
        previewed("m.tmx", tmx(objects), {{"a.tx", "<template><object/></template>" + std::string(1 << 20, ' ')}}),
        HasSubstr("with their templates filled in"));
}

TEST(Tiled, RefusesWhatIsPastALimitBeforeUnpackingIt) {
    EXPECT_THAT(
        previewed(
            "m.tmx",
            tmx("<layer width='100000' height='100000'><data encoding='base64' compression='zlib'>AA</data></layer>")),
        HasSubstr("100000 by 100000 tiles, and the limit"));
    std::string deep_xml;
    std::string deep_json;
    for (int n = 0; n < 5000; ++n) {
        deep_xml.insert(0, "<group>").append("</group>");
        deep_json += R"({"type": "group", "layers": [)";
    }
    EXPECT_THAT(previewed("m.tmx", tmx(deep_xml)), HasSubstr("deep"));
    EXPECT_THAT(previewed("m.tmj", tmj(deep_json)), HasSubstr("deep"));
}

}  // namespace
}  // namespace pulo::assets::testing
