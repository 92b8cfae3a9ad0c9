// Package grid recovers a map's origin from OpenStreetMap's grid of 1e-7 degrees, which
// survives in the map's stored points, though not in the GeoJSON's centimetres.
//
// A stored point is in centimetres, X east and Y south. A position is a longitude and a latitude.
// With k = 40,075,036 / 360 metres a degree, the importer stores
//
//	X = 100 k (lon - lon0) cos(lat)    Y = -100 k (lat - lat0)
//
// So the points lie in rows 1.113 cm apart, and in columns cos(lat) times as far apart. The
// columns' spacing gives the latitude, and its change from row to row gives the hemisphere.
//
//  1. Sample up to 5,120 points, and check that nine in ten lie on rows.
//  2. Search for the latitudes at which neighbouring points are whole columns apart, then for
//     those among them at which points twice as far apart are, and so on.
//  3. Fit each by least squares, weighting points by the rounding of their floats.
//  4. State the error as five standard deviations plus 0.3 m, and at least 0.5 m, because builds
//     of the engine round differently. It covers every latitude that fits, in both hemispheres
//     if they can't be told apart.
//  5. Vote. With the latitude, each edge of the map is a whole number of rows and columns long.
//     Two nodes that follow each other in OpenStreetMap's data, and differ by the same numbers,
//     vote for an origin. It needs 6 votes from different edges, and three times those of any other.
package grid
