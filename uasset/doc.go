// Package uasset reads Unreal packages, from 4.14 to UE5, and streams the roads, buildings,
// parks and waters of the StreetMap that one holds. It needs neither the engine nor its version.
//
// Reading takes two steps. [ReadHeader] reads the start of a .uasset, and tells what the package
// exports and whether it is split: a cooked package usually continues in a .uexp of the same name.
// [Package.ReadMap] then takes the .uasset again from its first byte, followed by the .uexp if
// there is one, and gives each [Feature] to a function. Both read forwards only, so they can
// read the members of a zip. [Package.CheckMap] tells beforehand whether a map would be refused.
//
// Values come as they are stored: in centimetres, Y pointing south, rings left open, and XML
// entities left in text. A feature is reused after each call, so copy what you keep.
//
// Every declared size is checked before anything is allocated for it. Damage is reported as an
// [*Error], with its offset and field.
package uasset
