package web

import (
	"context"
	"errors"
	"net"
	"net/url"
	"time"
)

// retryWaits are the waits after each failed try. Retry-After may lengthen them.
var retryWaits = []time.Duration{2 * time.Second, 4 * time.Second, 8 * time.Second}

const (
	maxRetryAfter = time.Minute
	// unreachablePause is how long a host that gave no answer is left alone, since each try of it may take stallLimit.
	unreachablePause = 2 * time.Minute
)

// An outage is the failure of a host that used up its tries.
type outage struct {
	err     error
	nextTry time.Time
}

// Retry calls try until it returns nil or an error that is not temporary, four times at most,
// and adds a next step to an error that has none. try must be safe to repeat.
//
// If the failure lasts, link's host counts as down until it next answers. Calls for it then make
// one try without waiting, or none while it is unreachable or has asked to be left alone.
func (c *Client) Retry(ctx context.Context, link string, try func() error) error {
	u, err := url.Parse(link)
	if err != nil {
		return CheckURL(link)
	}
	clock, waits := c.options.Clock, retryWaits
	if down, isDown := c.outageOf(u.Host); isDown {
		if clock.Now().Before(down.nextTry) {
			return withNextStep(down.err)
		}
		waits = nil
	}
	for {
		err := try()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if !IsTemporary(err) || len(waits) == 0 {
			c.recordOutcome(u.Host, err)
			return withNextStep(err)
		}
		wait := max(waits[0], retryAfterOf(err))
		waits = waits[1:]
		if c.options.OnRetry != nil {
			c.options.OnRetry(u.Hostname(), err, wait)
		}
		if err := clock.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func (c *Client) outageOf(host string) (outage, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	down, isDown := c.outages[host]
	return down, isDown
}

func (c *Client) recordOutcome(host string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !IsTemporary(err) {
		delete(c.outages, host)
		return
	}
	pause := retryAfterOf(err)
	if isUnreachable(err) {
		pause = unreachablePause
	}
	c.outages[host] = outage{err, c.options.Clock.Now().Add(pause)}
}

func isUnreachable(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return errors.Is(err, errStalled) || ok && (op.Op == "dial" || op.Op == "proxyconnect")
}

func retryAfterOf(err error) time.Duration {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.RetryAfter
	}
	return 0
}
