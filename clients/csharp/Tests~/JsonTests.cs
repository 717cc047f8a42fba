using System;
using System.Globalization;
using System.Threading;

namespace Foyer.Tests
{
    static class JsonTests
    {
        public static void TextSurvivesARoundTrip()
        {
            const string text = "\"\\/\b\f\n\r\t\0 é \U0001F3B2";
            Check.Equal(JsonValue.Parse(((JsonValue)text).ToString()).Text, text);
            Check.Equal(JsonValue.Parse(" \"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u0000 \\u00E9 \\ud83c\\udfb2\"\r\n").Text, text);
        }

        public static void NumbersKeepTheirDigitsInAnyCulture()
        {
            var before = Thread.CurrentThread.CurrentCulture;
            Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
            var written = JsonValue.Array(-1.5, 76561198000000001L, ulong.MaxValue, 7).ToString();
            var read = JsonValue.Parse("[-1.5,76561198000000001,1e3,1e30]").ToString();
            var fraction = JsonValue.Parse("-1.5").Number;
            Thread.CurrentThread.CurrentCulture = before;
            Check.Equal(written, "[-1.5,76561198000000001,18446744073709551615,7]");
            Check.Equal(fraction, -1.5);
            var items = JsonValue.Parse(read).Items;
            Check.Equal(items[1].Long, 76561198000000001);
            Check.Equal(items[2].Int, 1000);
            Check.Equal(items[3].Int, int.MaxValue);
            Check.Throws<ArgumentException>("NaN", () => JsonValue.Array(double.NaN));
        }

        public static void AnyDepthIsReadAndWritten()
        {
            var deep = new string('[', 100000) + "{\"a\":null,\"b\":{}}" + new string(']', 100000);
            Check.That(JsonValue.Parse(deep).ToString() == deep, "the text is unchanged");
        }

        public static void WhatIsNotJsonIsRefused()
        {
            foreach (var text in new[] { null, "", "01", "1.", "-", "1e", "[1,]", "[1}", "{a:1}", "{\"a\" 1}", "{}{}", "\"\n\"", "\"\\x\"", "\"\\u12g4\"" })
                Check.Throws<FormatException>("at character", () => JsonValue.Parse(text));
            const string whole = "{\"a\":[true,false,null,-1.5e+3,\"\\u00e9\\n\"]}";
            Check.Equal(JsonValue.Parse(whole)["a"].Items.Count, 5);
            for (var length = 0; length < whole.Length; length++)
                Check.Throws<FormatException>("at character", () => JsonValue.Parse(whole.Substring(0, length)));
        }
    }
}
