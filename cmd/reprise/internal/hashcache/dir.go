package hashcache

// Dir returns the cache's folder, where what was learnt of a hash may be kept too. A nil Cache has none.
func (c *Cache) Dir() string {
	if c == nil {
		return ""
	}
	return c.dir
}
