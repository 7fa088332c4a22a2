package study

import (
	"math"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
)

// Month is the month that Azure's prices are quoted for.
const Month = 730 * time.Hour

// Prices is a table of Azure's prices in US dollars.
type Prices struct {
	date       string
	serviceBus serviceBusPrices
	storage    storagePrices
}

type (
	serviceBusPrices struct {
		basic    basicPrices
		standard standardPrices
		premium  premiumPrices
	}
	basicPrices    struct{ perMillion float64 }
	standardPrices struct {
		perMonth                  float64
		perMillion, perConnection bands
	}
	premiumPrices struct{ perUnitMonth float64 }

	storagePrices [len(model.Redundancies)]accountPrices
	accountPrices struct{ perGBMonth, class1, class2 float64 }
)

// bands is a price that steps with the quantity, in ascending order from 0.
type bands []band

type band struct{ from, price float64 }

// Products are wrapped in float64() so that no platform fuses them with a sum, and all give the same bits.
func (bs bands) total(quantity float64) float64 {
	total := 0.0
	for _, b := range slices.Backward(bs) {
		if quantity > b.from {
			total, quantity = total+float64((quantity-b.from)*b.price), b.from
		}
	}
	return total
}

// firstPaid is the price of the first band that is not free.
func (bs bands) firstPaid() float64 {
	for _, b := range bs {
		if b.price > 0 {
			return b.price
		}
	}
	return 0
}

// Date is the day on which the prices held, as 2024-07-01. Show it beside every estimate.
func (p *Prices) Date() string { return p.date }

// Cost estimates the dollars that a month of a finished run's traffic would cost. A burst has no pace, so it has a
// cost only where nothing is billed by use.
func (p *Prices) Cost(s *model.Scenario, r *model.Result) model.Figure {
	t := trafficOf(s, r)
	timesAMonth := 0.0
	if t.period > 0 {
		timesAMonth = float64(Month) / float64(t.period)
	} else if usesStorage(s) || usesServiceBus(s) && !onPremium(s) || slices.ContainsFunc(s.Consumers, isBilledByUse) {
		return model.Figure{}
	}
	total := computeCost(s, r)
	if usesServiceBus(s) {
		total += p.serviceBus.cost(s, r, t.serviceBus*timesAMonth/1e6)
	}
	if usesStorage(s) {
		prices := p.storageOf(s)
		total += float64(prices.operations(t)*timesAMonth) + float64(t.storedBytes/float64(model.GB)*prices.perGBMonth)
	}
	return dollars(total)
}

// computeCost is the part of a month's cost that the consumers' pricePerHour adds.
func computeCost(s *model.Scenario, r *model.Result) (total float64) {
	for i := range s.Consumers {
		total += float64(s.Consumers[i].PricePerHour * meanInstances(s, r, i) * Month.Hours())
	}
	return total
}

// pricedCompute is unknown, not 0, where no consumer has a price.
func pricedCompute(s *model.Scenario, r *model.Result) model.Figure {
	if !s.PricesCompute() {
		return model.Figure{}
	}
	return dollars(computeCost(s, r))
}

func isBilledByUse(c model.Consumer) bool { return c.Scale != nil && c.PricePerHour > 0 }

// meanInstances is how many a consumer has had on average, from its start. One that does not scale always has its own.
func meanInstances(s *model.Scenario, r *model.Result, consumer int) float64 {
	c := &s.Consumers[consumer]
	if c.Scale == nil || r.End <= c.Start || consumer >= len(r.Consumers) {
		return float64(c.Instances)
	}
	return r.Consumers[consumer].InstanceHours / (r.End - c.Start).Hours()
}

// costPerMillion prices the operations that a million of the producers' messages lead to.
func (p *Prices) costPerMillion(s *model.Scenario, r *model.Result) model.Figure {
	if r.Sending.Messages == 0 || onPremium(s) {
		return model.Figure{}
	}
	perMillion := p.serviceBus.basic.perMillion
	if s.ServiceBus.Tier == model.Standard {
		perMillion = p.serviceBus.standard.perMillion.firstPaid()
	}
	t := trafficOf(s, r)
	total := float64(t.serviceBus/1e6*perMillion) + p.storageOf(s).operations(t)
	return dollars(total / float64(r.Sending.Messages) * 1e6)
}

// dollars rounds an amount, so that rounding error does not make 9.81 miss an expectation of 9.81.
func dollars(amount float64) model.Figure { return model.FigureOf(math.Round(amount*1e6) / 1e6) }

// storageOf gives the prices of the account's redundancy, which is LRS unless the scenario names one.
func (p *Prices) storageOf(s *model.Scenario) accountPrices {
	return p.storage[max(slices.Index(model.Redundancies[:], s.Storage.Redundancy), 0)]
}

func (p accountPrices) operations(t traffic) float64 {
	return float64(t.class1/1e4*p.class1) + float64(t.class2/1e4*p.class2) // CH-COST-1
}

func hasQueueOn(s *model.Scenario, service model.Service) bool {
	return slices.ContainsFunc(s.Queues, func(q model.Queue) bool { return q.Service == service })
}

func usesStorage(s *model.Scenario) bool { return hasQueueOn(s, model.Storage) }

func usesServiceBus(s *model.Scenario) bool {
	return hasQueueOn(s, model.ServiceBus) || len(s.Topics) > 0
}

func onPremium(s *model.Scenario) bool {
	return usesServiceBus(s) && s.ServiceBus.Tier == model.Premium
}

func (p serviceBusPrices) cost(s *model.Scenario, r *model.Result, millions float64) float64 {
	switch s.ServiceBus.Tier {
	case model.Basic:
		return float64(millions * p.basic.perMillion)
	case model.Premium:
		units := max(s.ServiceBus.MessagingUnits, 1) // SB-BILL-5
		if s.ServiceBus.Geo.Mode != model.NoGeo {
			units *= 2 // SB-GEO-8
		}
		return float64(float64(units) * p.premium.perUnitMonth)
	default:
		// SB-BILL-6
		return p.standard.perMonth + p.standard.perMillion.total(millions) + p.standard.perConnection.total(connections(s, r))
	}
}

// connections counts one for each consumer instance and producer that uses Service Bus (CH-COST-7).
func connections(s *model.Scenario, r *model.Result) float64 {
	onServiceBus := map[string]bool{}
	for _, e := range s.Entities() {
		onServiceBus[e.Name] = e.Service == model.ServiceBus
	}
	n := 0.0
	for i := range s.Producers {
		if onServiceBus[s.Producers[i].To] {
			n++
		}
	}
	for i := range s.Consumers {
		if onServiceBus[s.Consumers[i].From] {
			n += meanInstances(s, r, i)
		}
	}
	return n
}
