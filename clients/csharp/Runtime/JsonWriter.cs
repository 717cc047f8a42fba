using System.Collections.Generic;
using System.Text;

namespace Foyer
{
    /// <summary>Writes without recursion, so it can write whatever <see cref="JsonReader"/> has read.</summary>
    static class JsonWriter
    {
        public static string Write(JsonValue root)
        {
            var output = new StringBuilder();
            var open = new Stack<IEnumerator<JsonValue>>();
            open.Push(Around(root, output));
            while (open.Count > 0)
            {
                if (open.Peek().MoveNext()) open.Push(Around(open.Peek().Current, output));
                else open.Pop();
            }
            return output.ToString();
        }

        // Writes all of a value but its children, and yields each of those where it belongs.
        static IEnumerator<JsonValue> Around(JsonValue value, StringBuilder output)
        {
            var separator = "";
            switch (value.Kind)
            {
                case JsonKind.Array:
                    output.Append('[');
                    foreach (var item in value.Items)
                    {
                        output.Append(separator);
                        separator = ",";
                        yield return item;
                    }
                    output.Append(']');
                    break;
                case JsonKind.Object:
                    output.Append('{');
                    foreach (var field in value.Fields)
                    {
                        Quote(field.Key, output.Append(separator)).Append(':');
                        separator = ",";
                        yield return field.Value;
                    }
                    output.Append('}');
                    break;
                case JsonKind.Text:
                    Quote(value.Literal, output);
                    break;
                default:
                    output.Append(value.Literal);
                    break;
            }
        }

        static StringBuilder Quote(string text, StringBuilder output)
        {
            output.Append('"');
            foreach (var c in text)
            {
                if (c == '"' || c == '\\') output.Append('\\').Append(c);
                else if (c < ' ') output.Append("\\u").Append(((int)c).ToString("x4"));
                else output.Append(c);
            }
            return output.Append('"');
        }
    }
}
