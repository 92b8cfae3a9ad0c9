package web

import (
	"bytes"
	"net/http"
	"strings"
)

// headSize is how much of an answer tells what kind of content it has.
const headSize = 512

// IsPage reports whether an answer that starts with head is a web page, such as a sign-in or a
// bot wall's challenge. Some servers call every file HTML, so a zip, a picture or JSON is never one.
func IsPage(header http.Header, head []byte) bool {
	head = bytes.TrimSpace(bytes.TrimPrefix(head, []byte("\ufeff")))
	sniffed := http.DetectContentType(head)
	if strings.HasPrefix(sniffed, "text/html") {
		return true
	}
	isJSON := bytes.HasPrefix(head, []byte("{")) || bytes.HasPrefix(head, []byte("["))
	return strings.Contains(strings.ToLower(header.Get("Content-Type")), "html") && strings.HasPrefix(sniffed, "text/") && !isJSON
}

// IsLFSPointer reports whether content that starts with head is the note that git keeps in place of a file in LFS.
func IsLFSPointer(head []byte) bool {
	return bytes.HasPrefix(head, []byte("version https://git-lfs.github.com/spec/"))
}

// checkNotSubstitute returns ErrPage or ErrLFSPointer if that is what a server sent in place of a file.
func checkNotSubstitute(header http.Header, head []byte) error {
	switch {
	case IsLFSPointer(head):
		return ErrLFSPointer
	case IsPage(header, head):
		return ErrPage
	}
	return nil
}
