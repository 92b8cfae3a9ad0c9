package report

// Start marks the report of dir as that of a run which has not finished.
func Start(dir string) error { return nil }

// Refused marks the report of dir with the cause of a start that was refused.
func Refused(dir string, cause error) error { return nil }
