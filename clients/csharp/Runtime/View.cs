namespace Foyer
{
    /// <summary>
    /// An immutable, typed reading of something that the lobby sent. Times are Unix milliseconds on the
    /// lobby's clock, which <see cref="LobbyClient.Now"/> tells.
    /// </summary>
    public abstract class View
    {
        internal View(JsonValue json) { Json = json; }

        /// <summary>As it was sent, with any fields of a newer lobby.</summary>
        public JsonValue Json { get; }
    }
}
