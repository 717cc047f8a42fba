using System.Collections.Generic;

namespace Foyer
{
    /// <summary>What a host can set, and later change. What is null is not sent.</summary>
    public abstract class RoomFields
    {
        internal RoomFields() { }

        public string Name { get; set; }
        public string Mode { get; set; }
        public int? MaxPlayers { get; set; }
        public int? MinPlayers { get; set; }
        public bool? JoinInProgress { get; set; }
        public string Category { get; set; }
        public Criteria Criteria { get; set; }

        /// <summary>Only its code opens it.</summary>
        public bool? Private { get; set; }

        /// <summary>Any JSON, which the lobby passes on unread.</summary>
        public JsonValue Settings { get; set; }

        /// <summary>Texts by which watchers can filter.</summary>
        public IDictionary<string, string> Meta { get; set; }

        internal virtual JsonValue ToJson() => JsonValue.Empty
            .With("name", Name)
            .With("mode", Mode)
            .With("maxPlayers", MaxPlayers)
            .With("minPlayers", MinPlayers)
            .With("joinInProgress", JoinInProgress)
            .With("category", Category)
            .With("criteria", Criteria?.ToJson())
            .With("private", Private)
            .With("settings", Settings)
            .With("meta", JsonValue.OfMap(Meta, text => text));
    }

    /// <summary>A new room. It needs a name.</summary>
    public sealed class RoomOptions : RoomFields
    {
        /// <summary>Lets FindRoom find the room.</summary>
        public Offer Offer { get; set; }

        /// <summary>The game whose servers the room can find.</summary>
        public string App { get; set; }

        internal override JsonValue ToJson() => base.ToJson()
            .With("offer", Offer?.ToJson())
            .With("app", App);
    }

    /// <summary>The fields of a room to change.</summary>
    public sealed class RoomChanges : RoomFields
    {
        /// <summary>False unlists the room, and refuses joins.</summary>
        public bool? Open { get; set; }

        internal override JsonValue ToJson() => base.ToJson()
            .With("open", Open);
    }

    /// <summary>The profile and properties under which a room can be found.</summary>
    public sealed class Offer
    {
        public string Profile { get; set; }
        public IDictionary<string, long> Props { get; set; }
        public int? TtlSeconds { get; set; }

        /// <summary>Replaces the same player's earlier offer with this id.</summary>
        public string UniqueId { get; set; }

        internal JsonValue ToJson() => JsonValue.Empty
            .With("profile", Profile)
            .With("props", JsonValue.OfMap(Props, number => number))
            .With("ttlSeconds", TtlSeconds)
            .With("uniqueId", UniqueId);
    }

    /// <summary>Which offered room to join.</summary>
    public sealed class FindOptions
    {
        /// <summary>Tried in order.</summary>
        public IList<string> Profiles { get; set; }
        public IDictionary<string, long> Props { get; set; }

        /// <summary>The room to offer if there is none.</summary>
        public RoomOptions Create { get; set; }

        internal JsonValue ToJson() => JsonValue.Empty
            .With("profiles", JsonValue.OfTexts(Profiles))
            .With("props", JsonValue.OfMap(Props, number => number))
            .With("create", Create?.ToJson());
    }

    /// <summary>Narrows the list of rooms.</summary>
    public sealed class RoomFilter
    {
        public string Mode { get; set; }
        public IDictionary<string, string> Meta { get; set; }
        public int? FreeSeats { get; set; }
        public int? Limit { get; set; }

        internal JsonValue ToJson() => JsonValue.Empty
            .With("mode", Mode)
            .With("meta", JsonValue.OfMap(Meta, text => text))
            .With("freeSeats", FreeSeats)
            .With("limit", Limit);
    }
}
