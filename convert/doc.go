// Package convert finds legacy city maps, and turns each into GeoJSON in local metres and an ODbL.txt.
//
// [Find] lists the cities of zips, assets and folders. [Found.Convert] writes one city's files,
// [Verify] reads them back, and [Inspect] decodes a map without writing anything.
//
// The package keeps no record and never decides that a city is out of date. The caller stores
// each [Conversion], and chooses what to convert.
package convert
