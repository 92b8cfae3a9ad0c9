package osmdata

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// markup matches the tags of an error page, and all before Overpass's own message.
var markup = regexp.MustCompile(`(?s)^.*?>Error</strong>:|<[^>]*>`)

// pageError returns the error of a web page that was saved in place of an answer.
func pageError(page string) error {
	return serverError(html.UnescapeString(markup.ReplaceAllString(page, " ")))
}

// checkRemark fails on the remark that Overpass adds to an answer that it broke off. Other remarks only inform.
func checkRemark(remark string) error {
	if strings.Contains(strings.ToLower(remark), "error") {
		return serverError(remark)
	}
	return nil
}

// serverError decides from the text alone, because a saved answer has no HTTP status.
func serverError(message string) error {
	message = strings.Join(strings.Fields(message), " ")
	next := "send the query again later, or for fewer cities"
	switch {
	case strings.Contains(message, "Not Acceptable"):
		next = `it refuses a stock User-Agent (406): give curl -A "reprise (LifePlay city maps)"`
	case strings.Contains(message, "rate_limited") || strings.Contains(message, "Too Many Requests"):
		next = "it has had too many requests (429): wait at least 30 seconds, and send one query at a time"
	}
	return hint.Wrap(fmt.Errorf("the server answered with an error: %.200q", message), next)
}
