using System.Collections.Generic;

namespace Foyer
{
    /// <summary>A room as its members see it.</summary>
    public sealed class Room : View
    {
        internal Room(JsonValue json) : base(json)
        {
            Meta = json["meta"].ToMap(value => value.Text);
            Members = json["members"].ToList(item => new Member(item));
        }

        public string Id => Json["id"].Text;
        public string Code => Json["code"].Text;
        public string Name => Json["name"].Text;
        public string Mode => Json["mode"].Text;
        public string Host => Json["host"].Text;
        public int MaxPlayers => Json["maxPlayers"].Int;
        public int MinPlayers => Json["minPlayers"].Int;
        public bool Private => Json["private"].Bool;
        public bool Open => Json["open"].Bool;
        public bool JoinInProgress => Json["joinInProgress"].Bool;
        public string App => Json["app"].Text;
        public string Category => Json["category"].Text;
        public IReadOnlyDictionary<string, string> Meta { get; }
        public JsonValue Settings => Json["settings"];
        public JsonValue Offer => Json["offer"];
        public JsonValue Criteria => Json["criteria"];

        /// <summary>"lobby", "queued", "searching", "ready" or "playing".</summary>
        public string Stage => Json["stage"].Text;

        /// <summary>In order of arrival.</summary>
        public IReadOnlyList<Member> Members { get; }
    }

    /// <summary>A player in a room.</summary>
    public sealed class Member : View
    {
        internal Member(JsonValue json) : base(json) { }

        public string Id => Json["id"].Text;
        public string Name => Json["data"]["name"].Text;
        public bool Ready => Json["ready"].Bool;
        public bool Connected => Json["connected"].Bool;
        public int Team => Json["team"].Int;
    }

    /// <summary>What a stranger sees of a room.</summary>
    public sealed class ListedRoom : View
    {
        internal ListedRoom(JsonValue json) : base(json)
        {
            Meta = json["meta"].ToMap(value => value.Text);
        }

        public string Id => Json["id"].Text;
        public string Name => Json["name"].Text;
        public string Mode => Json["mode"].Text;
        public int Players => Json["players"].Int;
        public int MaxPlayers => Json["maxPlayers"].Int;
        public IReadOnlyDictionary<string, string> Meta { get; }

        /// <summary>Its game is in progress, and can be joined.</summary>
        public bool Playing => Json["playing"].Bool;
    }

    /// <summary>Something that a member said. Show it as text, never as markup.</summary>
    public sealed class ChatMessage : View
    {
        internal ChatMessage(JsonValue json) : base(json) { }

        public string Text => Json["text"].Text;
        public long At => Json["at"].Long;

        /// <summary>A player's id.</summary>
        public string From => Json["from"].Text;
    }

    /// <summary>Why something happened to the player.</summary>
    public sealed class Notice : View
    {
        internal Notice(JsonValue json) : base(json) { }

        public string Id => Json["id"].Text;
        public string Reason => Json["reason"].Text;
        public string Message => Json["message"].Text;
        public long At => Json["at"].Long;
    }
}
